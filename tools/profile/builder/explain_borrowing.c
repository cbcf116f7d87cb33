/* explain_borrowing.c: notes on how well the two runs of --time-from fit each other. */
#include "base/number_text.h"
#include "object/object.h"
#include "profile/builder/builder_state.h"

#include <string.h>

/* Bounds a search, which real runs stay far below. */
enum { PROGRAMS_MAX = 16 };

struct agreement {
    uint64_t own;     /* Time in the lending program's own code, or in any counted function. */
    uint64_t matched; /* The part of it in functions of the counted build. */
    uint64_t without_lines;
};

/* Functions may have been left without hooks, as a C++ library's usually are. Every program has a
 * main, so that one matches only by its source file. */
static bool is_in_counted_build(const struct profile *profile, const struct function *function)
{
    if (!strcmp(function->symbol, "main"))
        return function->calls_known && function->file;
    if (function->calls_known || function->images.count > 1)
        return true;
    for (size_t i = 0; i < profile->processes.count && i < PROGRAMS_MAX; i++) {
        const struct process *process = &profile->processes.items[i];
        struct object *object =
            process->program == NO_ID ? NULL : profile->images.items[process->program].object;
        if (!process->lends_time && object && object_symbol_named(object, function->symbol))
            return true;
    }
    return false;
}

static struct agreement measure_agreement(const struct profile *profile)
{
    struct agreement agreement = {0};
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct sample *sample = &profile->samples.items[i];
        if (sample->event != 0 || sample->location == NO_ID)
            continue;
        const struct location *location = &profile->locations.items[sample->location];
        const struct function *function =
            &profile->functions.items[profile->frames.items[sample->frame].function];
        if (!function->calls_known &&
            !(profile->images.items[location->image].flags & CPROF_MODULE_PROGRAM))
            continue;
        agreement.own += sample->amount.value;
        agreement.matched += is_in_counted_build(profile, function) ? sample->amount.value : 0;
        agreement.without_lines += location->file ? 0 : sample->amount.value;
    }
    return agreement;
}

void explain_borrowing(struct profile *profile)
{
    if (!profile->summary.time_is_borrowed)
        return;
    profile_note(profile, "time-from",
                 "Counts come from one run, and time and all other events from the other. %s",
                 profile->summary.stacks_are_whole
                     ? "A function that ends in a tail call there lacks that call in its total."
                     : "That one has no whole stacks, so totals are left out.");
    for (size_t i = 0; i < profile->processes.count; i++)
        if (profile->processes.items[i].lends_time && profile->processes.items[i].hooks)
            profile_note(profile, "time-from",
                         "The run that gave the time counted calls too, which distorts it. Run the "
                         "ordinary build under cprof-run, without --count.");
    const struct agreement agreement = measure_agreement(profile);
    if (agreement.matched < agreement.own / 2)
        profile_note(
            profile, "time-from-mismatch",
            "Only %s of the timed program's own time matched the counted build. Are the two "
            "profiles of the same program?",
            percent_text((double)agreement.matched / (double)agreement.own).text);
    if (agreement.without_lines > agreement.own / 2)
        profile_note(profile, "time-from",
                     "The timed build has no debug information, so inlined functions' time stays "
                     "with their hosts. Build it with -g.");
}
