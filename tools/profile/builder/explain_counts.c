/* explain_counts.c: notes on counts that are not whole. They follow from the figures. */
#include "base/number_text.h"
#include "profile/builder/builder_state.h"
#include "profile/builder/explain_latency.h"

static void explain_lower_bounds(struct profile *profile)
{
    const struct function *largest = NULL;
    uint64_t calls = 0;
    for (size_t id = 0; id < profile->functions.count; id++) {
        const struct function *function = &profile->functions.items[id];
        if (!calls_are_lower_bound(function))
            continue;
        calls += function->calls;
        if (!largest || function->calls > largest->calls)
            largest = function;
    }
    const uint64_t count = profile->summary.inexact_functions;
    if (count == 1 && largest)
        profile_note(profile, "calls-inexact",
                     "The calls of 1 function, %.200s, are a lower bound (≥): some way into it "
                     "could not be counted.",
                     largest->name);
    else if (largest)
        profile_note(profile, "calls-inexact",
                     "The calls of %s functions are lower bounds (≥): some way into each could not "
                     "be counted. They have %s of the counted calls, and %.200s has most.",
                     count_text(count).text,
                     percent_text(calls ? (double)calls / (double)profile->summary.calls : 0).text,
                     largest->name);
}

static void explain_contexts(struct profile *profile)
{
    uint64_t hooked = 0, placed = 0;
    for (size_t id = 0; id < profile->functions.count; id++)
        hooked += profile->functions.items[id].seqs_known ? profile->functions.items[id].calls : 0;
    for (size_t i = 0; i < profile->contexts.count; i++)
        placed += profile->contexts.items[i].calls;
    /* A running process may be a few calls ahead of its contexts. */
    if (placed && placed < hooked - hooked / 100)
        profile_note(
            profile, "contexts-partial",
            "Contexts hold only %s of the %s calls, as when some of the profiles were made "
            "without CPROF_CONTEXTS.",
            count_text(placed).text, count_text(hooked).text);
}

void explain_counts(struct profile *profile)
{
    explain_lower_bounds(profile);
    explain_contexts(profile);
    explain_latency(profile);
}
