/* reopen.h: opens calls again, without counting them: in a forked child, or for a coroutine. */
#pragma once
#include "count/lane.h"

/* An open call, apart from any lane. */
struct saved_call {
    uintptr_t pc, site, callee, position;
    uint16_t flags;
};

struct saved_call call_save(const struct frame *frame);

/* On top of a thread's first lane. False without memory. */
bool call_reopen(struct lane *lane, const struct saved_call *call);

/* In a forked child: opens the calls that were open in `parent`. */
void calls_inherit(struct lane *lane, const struct lane *parent);
