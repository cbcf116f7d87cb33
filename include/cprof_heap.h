/* cprof_heap.h: what `heap-live` adds to a profile. See cprof(5). */
#pragma once
#include "cprof_format.h"

enum { CPROF_TAG_HEAP = 32, CPROF_HEAP_LEVELS = 512 };

/* One for the process. */
struct cprof_heap {
    uint64_t peak;       /* The number of the latest peak, from 1. */
    uint64_t unfollowed; /* Allocations and frees that the table of blocks could not take. */
    uint64_t
        unseen_frees; /* Blocks found to be gone only when their address was given out again. */
    /* The bytes held at the end of each interval since the start. When the array is full, every
     * other one is dropped and the interval doubles. Nothing has changed since one more ended. */
    uint64_t interval_ns, level_count;
    uint64_t levels[CPROF_HEAP_LEVELS];
};

/* A sample of `heap`, with what its stack still holds. Any thread that frees a block changes it. */
struct cprof_holder {
    struct cprof_sample sample;
    uint64_t live;
    /* What `live` was at the peak of that number. At any later peak it was as it is now. */
    uint64_t at_peak, peak;
};

_Static_assert(sizeof(struct cprof_holder) == 72, "holder layout");
