#include "profile/timeline.h"

static void place_processes(struct profile *profile)
{
    struct process *processes = profile->processes.items;
    struct map runs = {0};
    uint64_t *starts = allocate(profile->processes.count, sizeof *starts); /* By a run's first. */
    for (uint32_t id = 0; id < profile->processes.count; id++) {
        const uint32_t run = map_intern(&runs, processes[id].run_id, 0, id);
        if (run == id || processes[id].start_ns < starts[run])
            starts[run] = processes[id].start_ns;
    }
    for (uint32_t id = 0; id < profile->processes.count; id++)
        if (processes[id].timeline_ns == NOT_PLACED)
            processes[id].timeline_ns =
                processes[id].start_ns - starts[map_get(&runs, processes[id].run_id, 0)];
    free(starts);
    map_free(&runs);
}

static int compare_moments(const void *left, const void *right)
{
    const struct moment *a = left, *b = right;
    if (a->thread != b->thread)
        return COMPARE(a->thread, b->thread);
    return a->start_ns != b->start_ns ? COMPARE(a->start_ns, b->start_ns)
                                      : COMPARE(a->event, b->event);
}

void settle_timeline(struct profile *profile)
{
    place_processes(profile);
    for (size_t i = 0; i < profile->moments.count; i++) {
        struct moment *moment = &profile->moments.items[i];
        const uint64_t offset = moment->clock && moment->clock <= profile->processes.count
                                    ? profile->processes.items[moment->clock - 1].timeline_ns
                                    : 0;
        /* The limit is for damaged files: sums of times must not overflow. */
        const uint64_t latest = UINT64_C(1) << 60;
        const uint64_t start_ns = moment->start_ns + offset, end_ns = moment->end_ns + offset;
        moment->end_ns = end_ns < latest ? end_ns : latest;
        moment->start_ns = start_ns < moment->end_ns ? start_ns : moment->end_ns;
        moment->level = moment->level < 32 ? moment->level : 32;
        moment->clock = 0;
    }
    array_sort(&profile->moments, compare_moments);
}

/* Of `amount`, the part that lies before `time`. */
static uint64_t part_before(const struct moment *moment, uint64_t amount, uint64_t time)
{
    if (time <= moment->start_ns)
        return 0;
    if (time >= moment->end_ns)
        return amount;
    return (uint64_t)((double)amount * (double)(time - moment->start_ns) /
                      (double)(moment->end_ns - moment->start_ns));
}

struct moment moment_part(const struct moment *moment, struct time_range range)
{
    struct moment part = *moment;
    part.value = part_before(moment, moment->value, range.to) -
                 part_before(moment, moment->value, range.from);
    part.hits =
        part_before(moment, moment->hits, range.to) - part_before(moment, moment->hits, range.from);
    part.hits += part.value && !part.hits;
    part.start_ns = moment->start_ns > range.from ? moment->start_ns : range.from;
    part.end_ns = moment->end_ns < range.to ? moment->end_ns : range.to;
    return part;
}

struct time_range timeline_range(const struct profile *profile)
{
    struct time_range range = {profile->moments.count ? UINT64_MAX : 0, 0};
    for (size_t i = 0; i < profile->moments.count; i++) {
        const struct moment *moment = &profile->moments.items[i];
        const uint64_t end_ns = moment->end_ns + (moment->end_ns == moment->start_ns);
        range.from = moment->start_ns < range.from ? moment->start_ns : range.from;
        range.to = end_ns > range.to ? end_ns : range.to;
    }
    return range;
}

static uint64_t time_period(const struct profile *profile)
{
    enum { USUAL_NS = 4000000 };
    for (size_t i = 0; i < profile->events.count; i++) {
        const struct event *event = &profile->events.items[i];
        if (event->is_time && event->period && event->period <= NS_PER_SECOND)
            return event->period;
    }
    return USUAL_NS;
}

uint64_t timeline_resolution(const struct profile *profile)
{
    uint64_t level = 0;
    for (size_t i = 0; i < profile->moments.count; i++)
        level = profile->moments.items[i].level > level ? profile->moments.items[i].level : level;
    return level ? time_period(profile) << level : 0;
}

uint64_t timeline_interval(const struct profile *profile, uint64_t most)
{
    return timeline_interval_over(profile, timeline_range(profile), most);
}

uint64_t timeline_interval_over(const struct profile *profile, struct time_range range,
                                uint64_t most)
{
    enum { FEWEST_SAMPLES = 5 };
    static const uint64_t steps[] = {1, 2, 5};
    const uint64_t thinned = timeline_resolution(profile);
    const uint64_t spacing = thinned ? thinned : time_period(profile);
    for (uint64_t power = 1000; power < UINT64_MAX / 10; power *= 10)
        for (size_t i = 0; i < COUNT_OF(steps); i++)
            if (steps[i] * power / FEWEST_SAMPLES >= spacing &&
                steps[i] * power >= (range.to - range.from) / most)
                return steps[i] * power;
    return UINT64_C(1) << 62;
}

bool require_timeline(const struct profile *profile, struct error *error)
{
    bool has_samples = false;
    for (size_t i = 0; i < profile->samples.count; i++)
        has_samples |= !profile->events.items[profile->samples.items[i].event].exact;
    return profile->moments.count || !has_samples ||
           fail(error,
                "%s has no timeline: it was recorded with CPROF_TIMELINE_MB=0, or by gprof or an "
                "older cprof",
                profile->inputs.items[0]);
}
