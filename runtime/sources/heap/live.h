/* live.h: keeps the bytes that each stack holds up to date in the file. See struct cprof_holder. */
#pragma once
#include "cprof_heap.h"
#include "sources/heap/block_table.h"
#include "thread/thread.h"

/* Comes first in each profile. */
void live_begin(void);

/* The calling thread holds a lane. */
void live_add(struct thread *thread, struct cprof_holder *holder, uintptr_t address,
              uint64_t bytes);

/* A block on its way out. It is in no table, and still its holder's. */
struct taken_block {
    struct heap_block block;
    uint32_t fork_depth;
};

/* False if the block was not recorded. Otherwise one of the next two must follow. */
bool live_take(uintptr_t address, struct taken_block *taken);
void live_release(const struct taken_block *taken);
void live_put_back(const struct taken_block *taken);
