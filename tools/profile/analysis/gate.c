/* gate.c: --fail-above. It looks only at exact counts, and never passes for lack of them. */
#include "base/number_text.h"
#include "profile/analysis/gate_parts.h"
#include "profile/analysis/gate_path.h"
#include "profile/analysis/select.h"

#include <inttypes.h>

static const char *path_of(const struct profile *profile, const char *which)
{
    return profile->inputs.count ? profile->inputs.items[0] : which;
}

static bool has_counts(const struct profile *profile, const char *which, struct error *reason)
{
    return (profile->summary.calls_known && profile->summary.calls) ||
           fail(reason,
                "%s: %s has no call counts to compare; run it under cprof-run --count, or "
                "build it with -finstrument-functions or -pg",
                path_of(profile, which), which);
}

static bool is_whole(const struct profile *profile, const char *which, struct error *reason)
{
    const char *path = path_of(profile, which);
    for (size_t i = 0; i < profile->processes.count; i++) {
        const struct process *process = &profile->processes.items[i];
        if (process->lends_time)
            continue;
        if (process->is_damaged)
            return fail(reason,
                        "%s: some calls of process %" PRIu32 " are missing from %s; run it again",
                        path, process->pid, which);
        if (process->is_first && process->ended != ENDED_EXIT)
            return fail(reason,
                        "%s: the first process of %s (pid %" PRIu32
                        ") did not finish, so its counts are not a whole run's",
                        path, which, process->pid);
    }
    return true;
}

bool runs_are_whole(const struct profile *profile, struct error *reason)
{
    if (!profile->base)
        return fail(reason, "--fail-above needs a base to compare with: add --diff BASE");
    return is_whole(profile, "the profile", reason) && is_whole(profile->base, "the base", reason);
}

static bool both_have_counts(const struct profile *profile, struct error *reason)
{
    return has_counts(profile, "the profile", reason) &&
           has_counts(profile->base, "the base", reason);
}

static bool has_evidence(const struct profile *profile, struct error *reason)
{
    if (!profile->base)
        return runs_are_whole(profile, reason); /* Which says what is missing. */
    if (!both_have_counts(profile, reason) || !runs_are_whole(profile, reason))
        return false;
    /* Block counting adds no calls. */
    if ((profile->summary.hooks ^ profile->base->summary.hooks) & HOOKS_THAT_COUNT)
        return fail(reason, "the profile and the base were made with different hooks, so their "
                            "counts cannot be compared; build and run both the same way");
    return true;
}

double relative_growth(double before, double now)
{
    return before != 0 ? (now - before) / (before < 0 ? -before : before) : now * 1e30;
}

static struct number_text signed_text(int64_t value)
{
    return value < 0 ? fixed_text((double)value, 0) : count_text((uint64_t)value);
}

enum verdict judge_growth(const char *what, int64_t before, int64_t now, double percent,
                          struct error *reason)
{
    const double distance = (double)(now > before ? (uint64_t)now - (uint64_t)before
                                                  : (uint64_t)before - (uint64_t)now);
    const double size = before < 0 ? -(double)before : (double)before;
    const bool failed = now > before && distance * 100 > percent * size;
    const double change = before ? distance * 100 / size : 0;
    const struct number_text from = signed_text(before), to = signed_text(now),
                             by = fixed_text(change, change < 0.01 ? 6 : 2);
    if (now == before)
        fail(reason, "%s stayed at %s, within the limit of %g%%", what, to.text, percent);
    else if (now < before)
        fail(reason, "%s fell from %s to %s (-%s%%); only growth fails", what, from.text, to.text,
             by.text);
    else if (!before)
        fail(reason, "%s grew from 0 to %s, which is above any limit", what, to.text);
    else
        fail(reason, "%s grew from %s to %s (+%s%%), %s the limit of %g%%", what, from.text,
             to.text, by.text, failed ? "above" : "within", percent);
    return failed ? GATE_FAILED : GATE_PASSED;
}

/* What a function is judged by: its call_seqs, or under --count, which has none, its calls. */
struct figure {
    const char *name;
    bool known, is_lower_bound;
    uint64_t before, now;
};

static struct figure figure_of(const struct profile *profile, uint32_t id)
{
    static const struct function absent;
    const struct function *now = &profile->functions.items[id];
    const struct function *before =
        now->base == NO_ID ? &absent : &profile->base->functions.items[now->base];
    if (diff_call_seqs(profile, id).known || !(profile->summary.hooks & CPROF_HOOKS_PATCH))
        return (struct figure){"call_seqs", diff_call_seqs(profile, id).known, false,
                               before->call_seqs, now->call_seqs};
    return (struct figure){"calls", diff_calls(profile, id).known,
                           now->calls_inexact || before->calls_inexact, before->calls, now->calls};
}

/* The sum over the functions that one glob matches. */
struct guarded {
    uint64_t before;
    size_t matched, measured;
    const char *inexact; /* The name of one whose calls are not all counted. */
};

static struct guarded sum_matches(const struct profile *profile, const char *glob)
{
    struct guarded sum = {0};
    for (uint32_t id = 0; id < profile->functions.count; id++) {
        const struct function *function = &profile->functions.items[id];
        if (!function_matches(function, glob))
            continue;
        sum.matched++;
        const struct figure figure = figure_of(profile, id);
        sum.inexact = figure.is_lower_bound ? function->name : sum.inexact;
        if (!figure.known)
            continue;
        sum.measured += !function->vanished;
        sum.before += figure.before;
    }
    return sum;
}

bool has_counts_to_gate(const struct profile *profile, const char *glob)
{
    struct error unused;
    return profile->base && both_have_counts(profile, &unused) &&
           (!glob || sum_matches(profile, glob).measured);
}

static bool glob_has_evidence(const struct profile *profile, const char *glob, struct error *reason)
{
    const struct guarded sum = sum_matches(profile, glob);
    if (!sum.matched)
        return fail(reason, "--function \"%s\" matches no function in either profile", glob);
    if (!sum.measured && sum.before)
        return fail(
            reason,
            "--function \"%s\" matches only functions that no longer run; were they renamed?",
            glob);
    if (!sum.measured)
        return fail(reason,
                    "--function \"%s\" matches no function with call_seqs, or with calls from "
                    "--count; call_seqs need hooks, without CPROF_LEAN",
                    glob);
    return true;
}

static bool glob_is_exact(const struct profile *profile, const char *glob, struct error *reason)
{
    const char *inexact = sum_matches(profile, glob).inexact;
    return !inexact ||
           fail(reason,
                "the calls of %.400s are only a lower bound, which cannot show that they "
                "did not grow; narrow --function, or build with -finstrument-functions",
                inexact);
}

/* Each function is judged alone, so that one's growth cannot hide behind another's size. */
static enum verdict judge_functions(const struct profile *profile, struct words globs,
                                    double percent, struct error *reason)
{
    enum verdict verdict = GATE_PASSED;
    double worst = -2;
    uint32_t culprit = NO_ID;
    for (uint32_t id = 0; id < profile->functions.count; id++) {
        const struct function *function = &profile->functions.items[id];
        const struct figure figure = figure_of(profile, id);
        if (!figure.known || figure.is_lower_bound || !function_matches_any(function, globs))
            continue;
        const double growth = relative_growth((double)figure.before, (double)figure.now);
        if (growth <= worst)
            continue;
        worst = growth;
        culprit = id;
        char *what = format_string("%s of %.200s", figure.name, function->name);
        verdict = judge_growth(what, (int64_t)figure.before, (int64_t)figure.now, percent, reason);
        free(what);
    }
    if (verdict == GATE_FAILED)
        name_grown_path(profile, culprit, reason);
    for (size_t i = 0; verdict == GATE_PASSED && i < globs.count; i++)
        if (!glob_is_exact(profile, globs.items[i], reason))
            return GATE_NO_EVIDENCE;
    return verdict;
}

static enum verdict judge_total(const struct profile *profile, double percent, struct error *reason)
{
    const struct summary *now = &profile->summary, *before = &profile->base->summary;
    const bool is_exact = !now->inexact_functions && !before->inexact_functions;
    const enum verdict verdict =
        judge_growth(is_exact ? "total calls" : "total calls that could be counted",
                     (int64_t)before->calls, (int64_t)now->calls, percent, reason);
    if (verdict == GATE_FAILED)
        name_grown_path(profile, NO_ID, reason);
    return verdict;
}

enum verdict profile_gate(const struct profile *profile, struct words functions, double percent,
                          struct error *reason)
{
    if (!has_evidence(profile, reason))
        return GATE_NO_EVIDENCE;
    if (!functions.count)
        return judge_total(profile, percent, reason);
    for (size_t i = 0; i < functions.count; i++)
        if (!glob_has_evidence(profile, functions.items[i], reason))
            return GATE_NO_EVIDENCE;
    return judge_functions(profile, functions, percent, reason);
}
