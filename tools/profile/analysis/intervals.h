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

struct heap_interval {
    struct time_range range;
    uint64_t bytes; /* The most that all processes were seen to hold in it. */
};

struct intervals {
    uint64_t length_ns;
    ARRAY(struct interval)
    rows; /* By time, then busiest first. A thread with no samples has none. */
    ARRAY(struct heap_interval) heap; /* Every interval, in order; none without heap-live. */
};

struct intervals timeline_intervals(const struct profile *profile);
void intervals_free(struct intervals *intervals);
