/* shortfalls.h: why some of an event is in no sample. See struct shortfall. */
#pragma once
#include "cprof_sampling.h"
#include "profile/profile.h"

/* Beside the cprof_causes. */
enum {
    SHORTFALL_IN_STEP = CPROF_CAUSE_SLOTS, /* Was sampled, but in step with the program. */
    SHORTFALL_NO_COUNTER,                  /* The amount is threads, and the detail an errno. */
};

/* What to suggest for CPROF_SIGNAL. A signal cause's detail is 1 + an index, one past the last if
 * none would do, and 0 if that is not known. */
enum { SPARE_SIGNALS = 4 };
extern const struct spare_signal {
    const char *name;
    int number;
} spare_signals[SPARE_SIGNALS];

/* Zero if there is none. A cause's amount is at most the event's `unsampled`. */
struct shortfall profile_shortfall(const struct profile *profile, uint32_t event, uint64_t cause);

/* Gives each counter its `unsampled`, and makes the causes add up to no more than that. */
void settle_shortfalls(struct profile *profile);

/* "signal-blocked" and so on. */
const char *cause_name(enum cprof_cause cause);
