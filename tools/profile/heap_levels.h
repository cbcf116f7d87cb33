/* heap_levels.h: the live bytes of all processes together, over time. */
#pragma once
#include "profile/timeline.h"

struct heap_step {
    uint64_t from_ns; /* From the start of the run, until the next step. */
    uint64_t bytes;
};

/* In order. The last is the end of the last process, and has no bytes. Empty without heap-live. */
struct heap_steps {
    ARRAY(struct heap_step) steps;
};

struct heap_steps heap_over_time(const struct profile *profile);

/* Keeps only the levels from before this time of their run. */
void drop_later_heap_levels(struct profile *profile, uint64_t to_ns);
