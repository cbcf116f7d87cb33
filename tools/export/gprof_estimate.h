/* gprof_estimate.h: gprof's guess at totals, for a profile without stacks. Its layout has no way to
 * say unknown, and the scripts that parse it need numbers.
 *
 * A function's time is shared among its callers by their calls. A cycle counts as one function. */
#pragma once
#include "profile/profile.h"

struct gprof_time {
    double self, children; /* In seconds. */
};

struct gprof_estimate {
    double *children;        /* By function. */
    struct gprof_time *arcs; /* By arc. Nothing for one within a cycle. */
};

/* `event` may be NO_ID. */
struct gprof_estimate gprof_estimate(const struct profile *profile, uint32_t event);
void gprof_estimate_free(struct gprof_estimate *estimate);
