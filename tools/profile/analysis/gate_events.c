/* gate_events.c: --fail-above on the exact events that --event names, as well as on counts. */
#include "profile/analysis/gate_parts.h"
#include "profile/analysis/select.h"

#include <math.h>
#include <string.h>

/* Those made from contexts are the counts over again. */
static bool is_gated(const struct event *event)
{
    return event->exact && !event->from_contexts;
}

static bool has_all_samples(const struct profile *profile, const char *which, struct error *reason)
{
    for (size_t i = 0; i < profile->notes.count; i++) {
        const struct note *note = &profile->notes.items[i];
        if (!strcmp(note->code, "samples-lost") || !strcmp(note->code, "heap-unfollowed"))
            return fail(reason, "%s lacks some allocations, so it cannot be judged: %.600s", which,
                        note->message);
    }
    return true;
}

static bool is_comparable(const struct profile *profile, const struct event *event,
                          struct error *reason)
{
    if (event->unavailable)
        return fail(reason, "the profile has no %s to compare: %.400s", event->name,
                    event->unavailable);
    if (!runs_are_whole(profile, reason))
        return false;
    if (event->base == NO_ID)
        return fail(reason,
                    "%s: the base has no %s to compare; record both with the same CPROF_EVENTS",
                    profile->base->inputs.items[0], event->name);
    return has_all_samples(profile, "the profile", reason) &&
           has_all_samples(profile->base, "the base", reason);
}

static bool glob_has_totals(const struct profile *profile, size_t event, const char *glob,
                            struct error *reason)
{
    size_t matched = 0, remaining = 0;
    for (uint32_t id = 0; id < profile->functions.count; id++) {
        const struct function *function = &profile->functions.items[id];
        if (!function_matches(function, glob))
            continue;
        if (!diff_total(profile, id, event).known)
            return fail(reason, "%.400s has no total to compare; record both without --no-unwind",
                        function->name);
        matched++;
        remaining += !function->vanished;
    }
    if (!matched)
        return fail(reason, "--function \"%s\" matches no function in either profile", glob);
    return remaining ||
           fail(reason,
                "--function \"%s\" matches only functions that no longer run or allocate; were "
                "they renamed?",
                glob);
}

static enum verdict judge_change(const char *event, const char *function, struct change change,
                                 double percent, struct error *reason)
{
    char *what = function ? format_string("%s of %.200s", event, function) : copy_string(event);
    const enum verdict verdict =
        judge_growth(what, (int64_t)change.before, (int64_t)change.now, percent, reason);
    free(what);
    return verdict;
}

/* Each function is judged alone, so the one that grew most decides. */
static enum verdict judge_event(const struct profile *profile, size_t event, struct words globs,
                                double percent, struct error *reason)
{
    const char *name = profile->events.items[event].name;
    if (!is_comparable(profile, &profile->events.items[event], reason))
        return GATE_NO_EVIDENCE;
    if (!globs.count)
        return judge_change(name, NULL, diff_event(profile, event), percent, reason);
    for (size_t i = 0; i < globs.count; i++)
        if (!glob_has_totals(profile, event, globs.items[i], reason))
            return GATE_NO_EVIDENCE;
    enum verdict verdict = GATE_NO_EVIDENCE;
    double worst = -INFINITY;
    for (uint32_t id = 0; id < profile->functions.count; id++) {
        const struct function *function = &profile->functions.items[id];
        const struct change change = diff_total(profile, id, event);
        if (!function_matches_any(function, globs) ||
            relative_growth(change.before, change.now) <= worst)
            continue;
        worst = relative_growth(change.before, change.now);
        verdict = judge_change(name, function->name, change, percent, reason);
    }
    return verdict;
}

struct verdicts {
    enum verdict worst;
    size_t count;
    struct error reason;
    void (*tell)(const char *reason);
};

static void add_verdict(struct verdicts *verdicts, enum verdict verdict)
{
    verdicts->tell(verdicts->reason.message);
    verdicts->worst = verdict > verdicts->worst ? verdict : verdicts->worst;
    verdicts->count++;
}

/* Beside an event, counts are judged only where there are some. */
static void judge_any_counts(const struct profile *profile, struct words globs, double percent,
                             struct verdicts *verdicts)
{
    ARRAY(const char *) counted = {0};
    for (size_t i = 0; i < globs.count; i++)
        if (has_counts_to_gate(profile, globs.items[i]))
            array_push(&counted, globs.items[i]);
    if (globs.count ? counted.count != 0 : has_counts_to_gate(profile, NULL))
        add_verdict(verdicts, profile_gate(profile, (struct words){counted.items, counted.count},
                                           percent, &verdicts->reason));
    free((void *)counted.items);
}

enum verdict profile_gate_events(const struct profile *profile, struct words functions,
                                 double percent, void (*tell)(const char *reason))
{
    struct verdicts verdicts = {.tell = tell};
    for (size_t id = 0; id < profile->events.count; id++)
        if (is_gated(&profile->events.items[id]))
            add_verdict(&verdicts, judge_event(profile, id, functions, percent, &verdicts.reason));
    for (size_t id = 0; id < profile->missing_events.count; id++)
        if (is_gated(&profile->missing_events.items[id]) &&
            !is_comparable(profile, &profile->missing_events.items[id], &verdicts.reason))
            add_verdict(&verdicts, GATE_NO_EVIDENCE);
    if (verdicts.count)
        judge_any_counts(profile, functions, percent, &verdicts);
    else
        add_verdict(&verdicts, profile_gate(profile, functions, percent, &verdicts.reason));
    return verdicts.worst;
}
