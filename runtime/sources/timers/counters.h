/* counters.h: events that the kernel counts for a thread, with perf_event_open.
 *
 * A counter lives as long as its ring is mapped, so no descriptor is kept. On each overflow the
 * kernel writes the PC to the ring and sends the thread the sampling signal. */
#pragma once
#include "cprof_format.h"
#include "sources/timers/perf_abi.h"

struct counter {
    struct perf_ring *ring; /* NULL while it is closed. */
    uint64_t period;
};

/* Returns 0 or -errno. */
int counter_open(struct counter *counter, enum cprof_event_kind kind, uint64_t period, int32_t tid);
void counter_close(struct counter *counter);
const char *counter_error_words(int error);

/* The PC of the next overflow not yet taken; 0 if there is none. */
uintptr_t counter_next_overflow(const struct counter *counter);
