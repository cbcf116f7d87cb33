/* settings.h: the CPROF_* variables, read once. */
#pragma once
#include <limits.h>
#include <stdbool.h>

#include "settings_syntax.h"

#define DEFAULT_OUTPUT "cprof.out"

struct settings {
    char output[PATH_MAX];               /* With its %q{} filled in. */
    uint64_t run_id;                     /* From cprof-run, or 0. */
    uint32_t events;                     /* A bit for each cprof_event_kind asked for. */
    uint64_t periods[CPROF_EVENT_KINDS]; /* 0 where exact or off. */
    uint64_t stacks_bytes, timeline_bytes;
    uint64_t room_bytes;
    int sampling_signal;
    int toggle_signal;    /* 0 for none. */
    char count[PATH_MAX]; /* Globs, or "1", separated by commas. Empty when off. */
    struct span latency;  /* In the environment: only for the start. */
    bool libcalls, lean, contexts, paused, unwind;
};

extern struct settings settings;

void settings_read(void);

static inline bool event_wanted(enum cprof_event_kind kind)
{
    return settings.events >> kind & 1;
}
