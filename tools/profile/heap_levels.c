#include "profile/heap_levels.h"

/* What is known of one process id of a run. It may have been several programs, by exec. */
struct life {
    uint64_t origin_ns; /* Of the timeline, since 1970. */
    struct time_range range;
    uint64_t bytes; /* As of the last level seen. */
};

struct lives {
    struct map ids;
    ARRAY(struct life) all;
};

/* The limit is for damaged files: sums of times must not overflow. */
static uint64_t bounded(uint64_t ns)
{
    const uint64_t latest = UINT64_C(1) << 60;
    return ns > INT64_MAX ? 0 : ns < latest ? ns : latest;
}

static struct lives list_lives(const struct profile *profile)
{
    struct lives lives = {0};
    for (size_t i = 0; i < profile->processes.count; i++) {
        const struct process *process = &profile->processes.items[i];
        const struct time_range range = {bounded(process->timeline_ns),
                                         bounded(process->timeline_ns + process->wall_ns)};
        const uint32_t id =
            map_intern(&lives.ids, process->run_id, process->pid, (uint32_t)lives.all.count);
        if (id == lives.all.count)
            array_push(&lives.all,
                       (struct life){process->start_ns - process->timeline_ns, range, 0});
        struct time_range *whole = &lives.all.items[id].range;
        whole->from = range.from < whole->from ? range.from : whole->from;
        whole->to = range.to > whole->to ? range.to : whole->to;
    }
    return lives;
}

static void free_lives(struct lives *lives)
{
    map_free(&lives->ids);
    array_free(&lives->all);
}

static struct life *life_of(const struct lives *lives, const struct heap_level *level)
{
    const uint32_t id = map_get(&lives->ids, level->run_id, (uint32_t)level->pid);
    return id == NO_ID ? NULL : &lives->all.items[id];
}

static int compare_levels(const void *left, const void *right)
{
    const struct heap_level *a = left, *b = right;
    return COMPARE(a->time_ns, b->time_ns);
}

static int compare_steps(const void *left, const void *right)
{
    const struct heap_step *a = left, *b = right;
    return COMPARE(a->from_ns, b->from_ns);
}

/* Steps whose `bytes` are changes, modulo 2^64, in no order. */
static struct heap_steps list_changes(const struct profile *profile)
{
    struct heap_steps changes = {0};
    struct lives lives = list_lives(profile);
    ARRAY(struct heap_level) levels = {0};
    for (size_t i = 0; i < profile->heap_levels.count; i++)
        if (life_of(&lives, &profile->heap_levels.items[i]))
            array_push(&levels, profile->heap_levels.items[i]);
    array_sort(&levels, compare_levels);
    for (size_t i = 0; i < levels.count; i++) {
        struct life *life = life_of(&lives, &levels.items[i]);
        const uint64_t time = bounded(levels.items[i].time_ns - life->origin_ns);
        array_push(&changes.steps,
                   (struct heap_step){time > life->range.from ? time : life->range.from,
                                      levels.items[i].bytes - life->bytes});
        life->bytes = levels.items[i].bytes;
        /* A process without samples brings its clock up to date only when it exits. */
        life->range.to = time >= life->range.to ? time + 1 : life->range.to;
    }
    for (size_t i = 0; levels.count && i < lives.all.count; i++)
        array_push(&changes.steps,
                   (struct heap_step){lives.all.items[i].range.to, 0 - lives.all.items[i].bytes});
    array_free(&levels);
    free_lives(&lives);
    return changes;
}

struct heap_steps heap_over_time(const struct profile *profile)
{
    struct heap_steps heap = list_changes(profile);
    array_sort(&heap.steps, compare_steps);
    size_t kept = 0;
    uint64_t bytes = 0;
    for (size_t i = 0; i < heap.steps.count; i++) {
        const struct heap_step change = heap.steps.items[i];
        bytes += change.bytes;
        if (i + 1 == heap.steps.count || heap.steps.items[i + 1].from_ns != change.from_ns)
            heap.steps.items[kept++] = (struct heap_step){change.from_ns, bytes};
    }
    heap.steps.count = kept;
    return heap;
}

void drop_later_heap_levels(struct profile *profile, uint64_t to_ns)
{
    struct lives lives = list_lives(profile);
    size_t kept = 0;
    for (size_t i = 0; i < profile->heap_levels.count; i++) {
        const struct heap_level level = profile->heap_levels.items[i];
        const struct life *life = life_of(&lives, &level);
        if (life && bounded(level.time_ns - life->origin_ns) < to_ns)
            profile->heap_levels.items[kept++] = level;
    }
    profile->heap_levels.count = kept;
    free_lives(&lives);
}
