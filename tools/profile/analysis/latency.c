#include "profile/analysis/latency.h"

const char *const latency_figure_names[LATENCY_FIGURES] = {"min", "p50", "p90", "p99", "max"};

static double seconds_of(uint64_t ns)
{
    return (double)ns / NS_PER_SECOND;
}

static struct latency *row_of(struct latencies *latencies, uint32_t function)
{
    const uint32_t fresh = (uint32_t)latencies->rows.count;
    const uint32_t id = map_intern(&latencies->by_function, function, 0, fresh);
    if (id == fresh)
        array_push(&latencies->rows,
                   (struct latency){function, .figures[LATENCY_MIN] = seconds_of(UINT64_MAX)});
    return &latencies->rows.items[id];
}

/* `unreturned` gets all that were entered, until those that returned are known. */
static void add_sums(struct latencies *latencies, const struct profile *profile)
{
    for (size_t i = 0; i < profile->latency_sums.count; i++) {
        const struct latency_sum *sum = &profile->latency_sums.items[i];
        struct latency *row = row_of(latencies, sum->function);
        row->unreturned += sum->entered;
        row->total += seconds_of(sum->total_ns);
        if (seconds_of(sum->min_ns) < row->figures[LATENCY_MIN])
            row->figures[LATENCY_MIN] = seconds_of(sum->min_ns);
        if (seconds_of(sum->max_ns) > row->figures[LATENCY_MAX])
            row->figures[LATENCY_MAX] = seconds_of(sum->max_ns);
    }
}

static void add_bars(struct latencies *latencies, const struct profile *profile)
{
    struct map bars = {0};
    for (size_t i = 0; i < profile->latency_buckets.count; i++) {
        const struct latency_bucket *part = &profile->latency_buckets.items[i];
        const uint32_t bucket = part->bucket < CPROF_LATENCY_BUCKETS ? (uint32_t)part->bucket
                                                                     : CPROF_LATENCY_BUCKETS - 1;
        struct latency *row = row_of(latencies, part->function);
        const uint32_t id = map_intern(&bars, part->function, bucket, (uint32_t)row->bars.count);
        if (id == row->bars.count)
            array_push(&row->bars,
                       (struct latency_bar){seconds_of(cprof_latency_bucket_start(bucket)),
                                            seconds_of(cprof_latency_bucket_start(bucket + 1)), 0});
        row->bars.items[id].calls += part->calls;
        row->calls += part->calls;
    }
    map_free(&bars);
}

/* A row of threads may stand for those of many runs: then the call is of the latest process that
 * began before it. */
static double start_in_run(const struct profile *profile, const struct slow_call *call)
{
    const struct thread *thread = &profile->threads.items[call->thread];
    const struct process *process = &profile->processes.items[thread->process];
    for (size_t i = 0; !thread->tid && i < profile->processes.count; i++) {
        const struct process *other = &profile->processes.items[i];
        if (other->start_ns <= call->start_ns &&
            (other->start_ns > process->start_ns || process->start_ns > call->start_ns))
            process = other;
    }
    return (double)(int64_t)(call->start_ns - process->start_ns + process->timeline_ns) /
           NS_PER_SECOND;
}

static int compare_slowest_first(const void *left, const void *right)
{
    const struct slow_call *a = left, *b = right;
    return a->elapsed_ns != b->elapsed_ns ? COMPARE(b->elapsed_ns, a->elapsed_ns)
                                          : COMPARE(a->start_ns, b->start_ns);
}

static void add_slowest(struct latencies *latencies, const struct profile *profile)
{
    ARRAY(struct slow_call) calls = {0};
    for (size_t i = 0; i < profile->slow_calls.count; i++)
        array_push(&calls, profile->slow_calls.items[i]);
    array_sort(&calls, compare_slowest_first);
    for (size_t i = 0; i < calls.count; i++) {
        const struct slow_call *call = &calls.items[i];
        struct latency *row = row_of(latencies, profile->frames.items[call->frame].function);
        if (row->slowest.count < CPROF_SLOWEST_CALLS)
            array_push(&row->slowest, (struct timed_call){seconds_of(call->elapsed_ns),
                                                          start_in_run(profile, call),
                                                          (uint32_t)call->tid, call->frame});
    }
    array_free(&calls);
}

static int compare_bars(const void *left, const void *right)
{
    const struct latency_bar *a = left, *b = right;
    return COMPARE(a->from, b->from);
}

static double middle(const struct latency_bar *bar)
{
    return (bar->from + bar->to) / 2;
}

/* The time within which `percent` of the calls returned. */
static double percentile(const struct latency *row, unsigned percent)
{
    const uint64_t rank = row->calls / 100 * percent + (row->calls % 100 * percent + 99) / 100;
    size_t at = 0;
    for (uint64_t seen = row->bars.items[0].calls; seen < rank && at + 1 < row->bars.count;)
        seen += row->bars.items[++at].calls;
    const double time = middle(&row->bars.items[at]);
    const double least = row->figures[LATENCY_MIN], most = row->figures[LATENCY_MAX];
    return time < least ? least : time > most ? most : time;
}

static void settle(struct latency *row)
{
    row->unreturned = row->unreturned > row->calls ? row->unreturned - row->calls : 0;
    if (!row->bars.count)
        return;
    array_sort(&row->bars, compare_bars);
    /* Under --since the extremes may be from before the snapshot, and then the histogram decides.
     */
    const struct latency_bar *first = &row->bars.items[0];
    const struct latency_bar *last = &row->bars.items[row->bars.count - 1];
    double *least = &row->figures[LATENCY_MIN], *most = &row->figures[LATENCY_MAX];
    if (row->slowest.count && row->slowest.items[0].seconds >= last->from)
        *most = row->slowest.items[0].seconds;
    else if (*most < last->from || *most >= last->to)
        *most = middle(last);
    if (*least < first->from || (*least >= first->to && *least != *most))
        *least = middle(first) < *most ? middle(first) : *most;
    row->figures[LATENCY_P50] = percentile(row, 50);
    row->figures[LATENCY_P90] = percentile(row, 90);
    row->figures[LATENCY_P99] = percentile(row, 99);
}

static int compare_rows(const void *left, const void *right)
{
    const struct latency *a = left, *b = right;
    return a->total != b->total ? COMPARE(b->total, a->total) : COMPARE(a->function, b->function);
}

struct latencies latencies_make(const struct profile *profile)
{
    struct latencies latencies = {0};
    array_reserve(&latencies.rows, 1);
    add_sums(&latencies, profile);
    add_bars(&latencies, profile);
    add_slowest(&latencies, profile);
    array_sort(&latencies.rows, compare_rows);
    map_free(&latencies.by_function);
    for (uint32_t id = 0; id < latencies.rows.count; id++) {
        settle(&latencies.rows.items[id]);
        map_intern(&latencies.by_function, latencies.rows.items[id].function, 0, id);
    }
    return latencies;
}

void latencies_free(struct latencies *latencies)
{
    for (size_t id = 0; id < latencies->rows.count; id++) {
        array_free(&latencies->rows.items[id].bars);
        array_free(&latencies->rows.items[id].slowest);
    }
    array_free(&latencies->rows);
    map_free(&latencies->by_function);
}

const struct latency *latency_of(const struct latencies *latencies, uint32_t function)
{
    const uint32_t id = map_get(&latencies->by_function, function, 0);
    return id == NO_ID ? NULL : &latencies->rows.items[id];
}

uint32_t *stack_functions(const struct profile *profile, uint32_t frame, size_t *count)
{
    const struct frame *frames = profile->frames.items;
    *count = 0;
    for (uint32_t id = frame; id != NO_ID; id = frames[id].parent)
        ++*count;
    uint32_t *functions = allocate(*count, sizeof *functions);
    for (size_t at = *count; frame != NO_ID; frame = frames[frame].parent)
        functions[--at] = frames[frame].function;
    return functions;
}
