#include "profile/analysis/intervals.h"

#include "profile/heap_levels.h"

enum { MOST_INTERVALS = 24 };

/* One function's self in one row. */
struct share {
    uint32_t row;
    struct leader leader;
};

struct cutter {
    const struct profile *profile;
    struct intervals intervals;
    struct time_range whole;
    struct map row_ids, share_ids;
    ARRAY(struct share) shares;
};

static void add_to_interval(struct cutter *cutter, const struct moment *moment, uint64_t from)
{
    const struct time_range range = {from, from + cutter->intervals.length_ns};
    const uint64_t value = moment_part(moment, range).value;
    if (!value)
        return;
    const uint32_t row =
        map_intern(&cutter->row_ids, from, moment->thread, (uint32_t)cutter->intervals.rows.count);
    /* The first and last are cut short, so that their load is not understated. */
    if (row == cutter->intervals.rows.count)
        array_push(&cutter->intervals.rows,
                   (struct interval){
                       moment->thread,
                       .range = {from > cutter->whole.from ? from : cutter->whole.from,
                                 range.to < cutter->whole.to ? range.to : cutter->whole.to}});
    cutter->intervals.rows.items[row].values[moment->event] += value;
    if (moment->event != 0 || moment->frame == NO_ID)
        return;
    const uint32_t function = cutter->profile->frames.items[moment->frame].function;
    const uint32_t id =
        map_intern(&cutter->share_ids, row, function, (uint32_t)cutter->shares.count);
    if (id == cutter->shares.count)
        array_push(&cutter->shares, (struct share){row, {function, 0}});
    cutter->shares.items[id].leader.value += value;
}

static void rank_leader(struct interval *row, struct leader candidate)
{
    for (size_t i = 0; i < LEADERS; i++) {
        if (candidate.value > row->leaders[i].value) {
            const struct leader displaced = row->leaders[i];
            row->leaders[i] = candidate;
            candidate = displaced;
        }
    }
}

static int compare_rows(const void *left, const void *right)
{
    const struct interval *a = left, *b = right;
    if (a->range.from != b->range.from)
        return COMPARE(a->range.from, b->range.from);
    return a->values[0] != b->values[0] ? COMPARE(b->values[0], a->values[0])
                                        : COMPARE(a->thread, b->thread);
}

/* A process may be idle before its first sample and after its last. */
static struct time_range range_of_run(const struct profile *profile)
{
    struct time_range range = timeline_range(profile);
    for (size_t i = 0; i < profile->processes.count; i++) {
        const struct process *process = &profile->processes.items[i];
        const uint64_t end_ns = process->timeline_ns + process->wall_ns;
        if (process->wall_ns && process->timeline_ns < range.from)
            range.from = process->timeline_ns;
        if (process->wall_ns && end_ns > range.to)
            range.to = end_ns;
    }
    return range;
}

static void add_heap_intervals(struct cutter *cutter, const struct heap_steps *heap)
{
    const uint64_t length = cutter->intervals.length_ns;
    const struct time_range whole = cutter->whole;
    const struct heap_step *step = heap->steps.items, *end = step + heap->steps.count;
    for (uint64_t from = whole.from / length * length; from < whole.to; from += length) {
        struct heap_interval row = {{from > whole.from ? from : whole.from,
                                     from + length < whole.to ? from + length : whole.to},
                                    0};
        while (step + 1 < end && step[1].from_ns <= row.range.from)
            step++;
        for (const struct heap_step *each = step; each < end && each->from_ns < row.range.to;
             each++)
            row.bytes = each->bytes > row.bytes ? each->bytes : row.bytes;
        array_push(&cutter->intervals.heap, row);
    }
}

/* The heap has a row even where there are no samples, so it needs intervals that suit it all. */
static void cut_with_heap(struct cutter *cutter)
{
    struct heap_steps heap = heap_over_time(cutter->profile);
    if (!heap.steps.count)
        return;
    const struct time_range range = {heap.steps.items[0].from_ns,
                                     heap.steps.items[heap.steps.count - 1].from_ns};
    struct time_range *whole = &cutter->whole;
    if (!cutter->profile->moments.count || range.from < whole->from)
        whole->from = range.from;
    if (!cutter->profile->moments.count || range.to > whole->to)
        whole->to = range.to;
    cutter->intervals.length_ns = timeline_interval_over(cutter->profile, *whole, MOST_INTERVALS);
    add_heap_intervals(cutter, &heap);
    array_free(&heap.steps);
}

void intervals_free(struct intervals *intervals)
{
    array_free(&intervals->rows);
    array_free(&intervals->heap);
}

struct intervals timeline_intervals(const struct profile *profile)
{
    struct cutter cutter = {profile,
                            {.length_ns = timeline_interval(profile, MOST_INTERVALS)},
                            .whole = range_of_run(profile)};
    cut_with_heap(&cutter);
    const uint64_t length = cutter.intervals.length_ns;
    for (size_t i = 0; i < profile->moments.count; i++) {
        const struct moment *moment = &profile->moments.items[i];
        for (uint64_t from = moment->start_ns / length * length; from <= moment->end_ns;
             from += length)
            add_to_interval(&cutter, moment, from);
    }
    for (size_t i = 0; i < cutter.shares.count; i++)
        rank_leader(&cutter.intervals.rows.items[cutter.shares.items[i].row],
                    cutter.shares.items[i].leader);
    array_sort(&cutter.intervals.rows, compare_rows);
    array_free(&cutter.shares);
    map_free(&cutter.row_ids);
    map_free(&cutter.share_ids);
    return cutter.intervals;
}
