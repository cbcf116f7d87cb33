#include "profile/analysis/overhead.h"

#include "profile/analysis/exclusion.h"

/* A function is hot with this share of the calls, and the list ends at this share of them all. */
static const double HOT_SHARE = 0.002, ENOUGH_SHARE = 0.9, LARGE_SHARE = 0.2;

enum {
    HOT_CALLS = 1000,
    CAUSES_MAX = 100,
    /* Small: its own time per call is at most so many times the hooks'. */
    SMALL_FACTOR = 4,
    /* What hooks are taken to cost where no sample has measured them. */
    LEAST_HOOK_NS = 5,
    LARGE_HITS = 10,
    /* Chance does not make cprof's samples this many times as far apart as the program's. */
    SETUP_FACTOR = 2,
    LONGEST_TICK_NS = 10000000,
};

static const struct event *cpu_event(const struct profile *profile)
{
    const uint32_t id = profile_event(profile, "cpu");
    return id == NO_ID || !profile->events.items[id].total.value ? NULL
                                                                 : &profile->events.items[id];
}

/* Hooks are sampled as often as the program is. Setting up is done with the signal held back, so it
 * shows as time that cprof's samples are too few to account for. */
static uint64_t setup_ns(const struct event *cpu)
{
    const bool has_others = cpu->total.hits > cpu->overhead.hits;
    const uint64_t achieved = has_others ? event_achieved_period(cpu) : LONGEST_TICK_NS;
    const uint64_t period = achieved > cpu->period ? achieved : cpu->period;
    return cpu->overhead.hits && cpu->overhead.value / cpu->overhead.hits / SETUP_FACTOR > period
               ? cpu->overhead.value - cpu->overhead.hits * period
               : 0;
}

bool overhead_is_large(const struct profile *profile)
{
    const struct event *cpu = cpu_event(profile);
    return cpu && cpu->overhead.hits >= LARGE_HITS && profile->summary.calls &&
           (double)(cpu->overhead.value - setup_ns(cpu)) >=
               LARGE_SHARE * (double)(cpu->total.value - setup_ns(cpu));
}

/* Library calls are counted too, but no flag removes them. */
static bool has_hooks(const struct profile *profile, const struct function *function)
{
    return function->calls && (function->seqs_known ||
                               profile->summary.hooks & (CPROF_HOOKS_PG_LEAN | CPROF_HOOKS_PATCH));
}

static bool is_small_and_hot(const struct overhead *overhead, const struct profile *profile,
                             const struct function *function)
{
    if (!has_hooks(profile, function) || function->calls < HOT_CALLS ||
        (double)function->calls < HOT_SHARE * (double)overhead->calls)
        return false;
    const uint32_t cpu = profile_event(profile, "cpu");
    const double self = cpu == NO_ID
                            ? 0
                            : event_value(&profile->events.items[cpu],
                                          profile_amount(profile, function->self, cpu).value);
    const double least = (double)LEAST_HOOK_NS / NS_PER_SECOND;
    const double hooks = overhead->seconds_per_call > least ? overhead->seconds_per_call : least;
    return self / (double)function->calls <= SMALL_FACTOR * hooks;
}

static int compare_causes(const void *left, const void *right)
{
    const struct overhead_cause *a = left, *b = right;
    return a->share < b->share ? 1 : a->share > b->share ? -1 : COMPARE(a->function, b->function);
}

static void find_causes(struct overhead *overhead, const struct profile *profile)
{
    for (uint32_t id = 0; id < profile->functions.count; id++) {
        const struct function *function = &profile->functions.items[id];
        if (!is_small_and_hot(overhead, profile, function))
            continue;
        const double share = (double)function->calls / (double)overhead->calls;
        array_push(&overhead->causes,
                   (struct overhead_cause){id, (double)function->calls * overhead->seconds_per_call,
                                           share});
    }
    array_sort(&overhead->causes, compare_causes);
    size_t kept = 0;
    for (double share = 0;
         kept < overhead->causes.count && kept < CAUSES_MAX && share < ENOUGH_SHARE; kept++) {
        share += overhead->causes.items[kept].share;
        overhead->calls_removed +=
            profile->functions.items[overhead->causes.items[kept].function].calls;
    }
    overhead->causes.count = kept;
}

void overhead_analyze(struct overhead *overhead, const struct profile *profile)
{
    *overhead = (struct overhead){.calls = profile->summary.calls};
    const struct event *cpu = cpu_event(profile);
    if (cpu) {
        overhead->measured = true;
        overhead->seconds = event_value(cpu, cpu->overhead.value);
        overhead->share = (double)cpu->overhead.value / (double)cpu->total.value;
        overhead->setup_seconds = event_value(cpu, setup_ns(cpu));
        overhead->seconds_per_call =
            overhead->calls
                ? (overhead->seconds - overhead->setup_seconds) / (double)overhead->calls
                : 0;
    }
    find_causes(overhead, profile);
    if (profile->summary.hooks & CPROF_HOOKS_INSTRUMENT)
        make_exclusion_list(overhead, profile);
}

void overhead_free(struct overhead *overhead)
{
    for (size_t i = 0; i < overhead->taken_along_unseen.count; i++)
        free(overhead->taken_along_unseen.items[i]);
    free((void *)overhead->taken_along_unseen.items);
    array_free(&overhead->causes);
    array_free(&overhead->taken_along);
    free(overhead->gcc_flag);
    *overhead = (struct overhead){0};
}
