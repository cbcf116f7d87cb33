/* ring.h: reads what the kernel says about one counter. It makes no system call. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

#include "sources/timers/perf_abi.h"

struct ring {
    struct perf_page *page; /* NULL while the counter is closed. */
    size_t page_size;       /* Of that page, and of the one after it, which has the records. */
    uint64_t period;
    uint64_t longest_throttle; /* The kernel lifts a throttle at the next tick. */
    uint64_t overflows;        /* Read so far, with those that were lost. */
    uint64_t throttled_at;     /* 0 unless it is throttled now. */
    uint64_t throttled_ns;
};

struct overflow {
    uintptr_t pc;        /* 0 if the interrupt came late, when the thread was in the kernel. */
    uint64_t lost;       /* Overflows before this one for which the ring had no room. */
    bool after_throttle; /* The kernel had stopped the counter for interrupting too often. */
};

/* Takes the next overflow. If there is none it returns false, but still fills in the other two. */
bool ring_next(struct ring *ring, struct overflow *overflow);

/* How much of the time one event was counted. It has a ring for each kind of core, and all take
 * turns with other events for the hardware. */
struct coverage {
    uint64_t counted_ns, missed_ns;
    uint64_t missed_events; /* At the rate seen while it counted. */
};

struct coverage ring_coverage(const struct ring *rings, size_t count);
