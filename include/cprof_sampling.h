/* cprof_sampling.h: the records that say what the samples miss, and when they were taken. See
 * cprof(5). */
#pragma once
#include "cprof_format.h"

/* Why some of an event is in no sample. */
enum cprof_cause {
    CPROF_CAUSE_THREAD_ENDED, /* It came after a thread's last sample. */
    CPROF_CAUSE_SIGNAL_BLOCKED,
    CPROF_CAUSE_SIGNAL_TAKEN,
    CPROF_CAUSE_NO_TIMER, /* For the limit on queued signals. */
    CPROF_CAUSE_SANDBOX,
    CPROF_CAUSE_TURNED_OFF,
    CPROF_CAUSE_WALL_THREAD,
    CPROF_CAUSE_BETWEEN_TICKS,
    CPROF_CAUSE_IN_KERNEL, /* Where a counter does not see, and no tick came. */
    CPROF_CAUSE_THROTTLED,
    CPROF_CAUSE_MULTIPLEXED,
    CPROF_CAUSES,
    CPROF_CAUSE_SLOTS = 16,
};

/* How the sampling of one event went. */
struct cprof_sampling {
    uint32_t event;
    uint32_t counter_error; /* The errno of the latest of `threads_without_counter`. */
    uint64_t threads_without_counter;
    uint64_t in_step_ns; /* Sampled at the kernel's ticks while the thread kept time with them. */
    /* Bit n - 1 is signal n. The second has those that were blocked along with the sampling one. */
    uint64_t handled_signals, blocked_signals;
    uint64_t unsampled[CPROF_CAUSE_SLOTS]; /* In the event's unit. */
};

/* At most one. */
struct cprof_timeline {
    uint32_t level; /* How often it was thinned. */
    uint32_t reserved;
};

enum { CPROF_MOMENT_LEVELS = 48, CPROF_MOMENT_OPEN = 0x80 };

/* An entry of the timeline: successive samples of a thread that went to the same item. They are in
 * no order. One whose rank is below the level has been thinned out, and is free. The others each
 * stand for 2^(level - spared) times their value, or their value if that is more. */
struct cprof_moment {
    uint64_t value;
    cprof_ref item; /* A sample; 0 if the entry is free. */
    uint32_t span_us;
    uint32_t start_high; /* With the next, 48 bits of microseconds since the process started. */
    uint16_t start_low;
    uint8_t spared;
    uint8_t rank; /* With CPROF_MOMENT_OPEN while it may still grow. */
};

_Static_assert(sizeof(struct cprof_moment) == 24, "moment layout");
