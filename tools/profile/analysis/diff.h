/* diff.h: changes from a base profile, and the gate on them. */
#pragma once
#include "base/error.h"
#include "base/words.h"
#include "profile/profile.h"

/* Gives `base` to `profile`, sets the `base` ids of its functions and events, and adds the
 * functions that vanished, with zeros. profile_load does this for its `diff` option. */
void profile_set_base(struct profile *profile, struct profile *base);

struct change {
    bool known;         /* Both sides measured it. A function that one lacks has 0 there. */
    bool significant;   /* Beyond two standard deviations; for an exact figure, any change. */
    double before, now; /* In the event's unit, or calls. */
    double delta, error;
};

struct change diff_self(const struct profile *profile, uint32_t function, size_t event);
struct change diff_total(const struct profile *profile, uint32_t function, size_t event);
struct change diff_calls(const struct profile *profile, uint32_t function);
struct change diff_call_seqs(const struct profile *profile, uint32_t function);

/* Of two amounts of an event, as of a node in both trees. */
struct change diff_amounts(const struct profile *profile, size_t event, struct amount now,
                           struct amount before);

/* Of the event's whole, less overhead. */
struct change diff_event(const struct profile *profile, size_t event);

/* The values are cprof-report's exit statuses. */
enum verdict { GATE_PASSED = 0, GATE_NO_EVIDENCE = 1, GATE_FAILED = 3 };

/* Whether total calls, or the call_seqs of a function that matches a glob, grew by more than
 * `percent`. `reason` is set for every verdict. */
enum verdict profile_gate(const struct profile *profile, struct words functions, double percent,
                          struct error *reason);

/* The same for each exact event of the profile, by its whole or by those functions' totals; and for
 * counts, if there are any or there is no such event. Tells every reason; the worst verdict wins.
 */
enum verdict profile_gate_events(const struct profile *profile, struct words functions,
                                 double percent, void (*tell)(const char *reason));
