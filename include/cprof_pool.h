/* cprof_pool.h: threads that count in the tables of one that has finished. See cprof(5). */
#pragma once
#include "cprof_format.h"

enum { CPROF_TAG_POOLED_THREAD = 14 };

/* The thread has its own record and samples, but its arcs and other counts are under `pool`. Those
 * of one pool ran one after another, and are listed in that order. */
struct cprof_pooled_thread {
    cprof_ref thread, pool;
    uint64_t calls_before; /* In the pool's arcs that keep a stack, when the thread started. */
};
