/* explain.c: notes on the profile as a whole: why it is empty, and what it misses. They follow from
 * the figures, so a merged file does not store them. */
#include "profile/builder/builder_state.h"

#include <string.h>

static void explain_endings(struct profile *profile)
{
    size_t running = 0, unfinished = 0;
    bool paused = false;
    for (size_t i = 0; i < profile->processes.count; i++) {
        const struct process *process = &profile->processes.items[i];
        running += process->ended == ENDED_RUNNING;
        unfinished +=
            process->ended == ENDED_UNFINISHED && !process->is_snapshot && !process->was_replaced;
        paused |= process->flags & CPROF_PROCESS_PAUSED;
    }
    const size_t all = profile->processes.count;
    if (running && all == 1)
        profile_note(profile, "running",
                     "The process is still running: this is its profile so far.");
    else if (running)
        profile_note(profile, "running", "Still running: %zu of the %zu processes.", running, all);
    if (unfinished && all == 1)
        profile_note(
            profile, "unfinished",
            "The process did not finish: it was killed, crashed, or called _exit or exec, or "
            "this is a copy taken while it ran. Calls count up to that moment.");
    else if (unfinished)
        profile_note(
            profile, "unfinished",
            "%zu of the %zu processes did not finish (killed, crashed, _exit or exec). Their "
            "calls count up to that moment.",
            unfinished, all);
    if (paused && !profile->functions.count)
        profile_note(profile, "paused",
                     "Recording was paused, and nothing ran while it was on. "
                     "Call cprof_resume(), or send the CPROF_TOGGLE signal.");
}

void explain_profile(struct profile *profile)
{
    explain_endings(profile);
    if (!profile->summary.hooks && profile->processes.count)
        profile_note(profile, "no-hooks", "No calls were counted.%s",
                     profile_has_note(profile, "not-counted")
                         ? ""
                         : " cprof-run --count counts them, with no rebuild.");
    explain_uncounted(profile);
    explain_sampling(profile);
    explain_stacks(profile);
}

bool note_is_derived(const struct note *note)
{
    static const char *const codes[] = {"in-step",
                                        "no-counter",
                                        "running",
                                        "unfinished",
                                        "paused",
                                        "sampling-off",
                                        "only-waited",
                                        "too-short",
                                        "unsampled",
                                        "no-thread",
                                        "no-hooks",
                                        "wall-needs-hooks",
                                        "incomplete-stacks",
                                        "no-demangler",
                                        "program-unused",
                                        "time-from",
                                        "time-from-mismatch",
                                        "uncounted-code",
                                        "other-runs",
                                        "folded",
                                        "calls-inexact",
                                        "latency-unmatched",
                                        "latency-untimed",
                                        "latency-uncalled",
                                        "latency-tail-calls",
                                        "contexts-partial"};
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        if (strcmp(codes[i], note->code) == 0)
            return true;
    return false;
}
