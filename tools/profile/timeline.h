/* timeline.h: what the profile's moments say about when things happened. See struct moment. */
#pragma once
#include "base/error.h"
#include "profile/profile.h"

/* Nanoseconds from the start of the run. `to` is not part of it. */
struct time_range {
    uint64_t from, to;
};

/* For a process's `timeline_ns`, until the rest of its run has been read. */
#define NOT_PLACED UINT64_MAX

/* Counts all times from the start of their runs, and sorts the moments. */
void settle_timeline(struct profile *profile);

/* The part of a moment that is in the range. Its `value` is 0 if there is none. */
struct moment moment_part(const struct moment *moment, struct time_range range);

/* From the first moment to the last. */
struct time_range timeline_range(const struct profile *profile);

/* How much time lies between the entries of a busy thread, after thinning; 0 if there was none. */
uint64_t timeline_resolution(const struct profile *profile);

/* A round length that cuts the timeline into at most `most` intervals, each with several samples.
 */
uint64_t timeline_interval(const struct profile *profile, uint64_t most);
uint64_t timeline_interval_over(const struct profile *profile, struct time_range range,
                                uint64_t most);

/* Fails, and says why, if the profile has samples but no times for them. */
bool require_timeline(const struct profile *profile, struct error *error);
