/* counters.h: events that the kernel counts for a thread, with perf_event_open.
 *
 * A counter lives as long as its ring is mapped, so no descriptor is kept. On each overflow the
 * kernel writes the PC to the ring and sends the thread a signal. */
#pragma once
#include "cprof_sampling.h"
#include "sources/timers/core_kinds.h"
#include "sources/timers/ring.h"

struct counter_request {
    enum cprof_event_kind kind;
    uint64_t period, tick;
    int32_t tid;
    int signal;
};

struct counter {
    struct counter_request request;
    struct ring rings[CORE_KINDS_MAX];
    size_t ring_count;      /* 0 while it is closed. */
    uint64_t opened_at;     /* On the thread's CPU clock. */
    uint64_t missed_booked; /* How much of ring_coverage's estimate is in the file. */
};

/* Once, before the first counter_open. */
void counters_start(void);

/* Returns 0 or -errno; -EAGAIN is the limit on locked memory. */
int counter_open(struct counter *counter, const struct counter_request *request);
void counter_close(struct counter *counter);
const char *counter_error_words(int error);

/* Call once the rings are read. Books what the counter missed, and now and then gives it another
 * period, so that it does not stay in step with a loop. */
void counter_maintain(struct counter *counter, uint64_t cpu_ns);
