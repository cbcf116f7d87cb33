/* intervals.h: the timeline cut into equal intervals, with what each thread did in each. */
#pragma once
#include "profile/timeline.h"

enum { LEADERS = 3 };

struct interval {
    uint32_t thread;
    struct time_range range;
    uint64_t values[PROFILE_EVENTS_MAX]; /* Overhead included. */
    /* The functions with most self of the first event, in order. Unused ones have no value. */
    struct leader {
        uint32_t function;
        uint64_t value;
    } leaders[LEADERS];
};

struct intervals {
    uint64_t length_ns;
    ARRAY(struct interval)
    rows; /* By time, then busiest first. A thread with no samples has none. */
};

struct intervals timeline_intervals(const struct profile *profile);
