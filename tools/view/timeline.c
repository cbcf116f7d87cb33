/* timeline.c: for each interval and thread, the load and the leading functions. */
#include "profile/analysis/intervals.h"
#include "view/legend.h"
#include "view/measures.h"
#include "view/views.h"

enum { USUAL_THREADS = 4 };

static void cell_time(struct table *table, uint64_t ns, uint64_t interval_ns)
{
    unsigned decimals = 0;
    for (uint64_t unit = NS_PER_SECOND; unit > interval_ns; unit /= 10)
        decimals++;
    const double seconds = (double)ns / NS_PER_SECOND;
    cell_number(table, seconds, fixed_text(seconds, decimals));
}

static void cell_leaders(struct table *table, const struct request *request,
                         const struct interval *row)
{
    struct output text = {0};
    for (size_t i = 0; i < LEADERS && row->leaders[i].value; i++)
        put_format(&text, "%s%s %.0f%%", i ? ", " : "", request->labels[row->leaders[i].function],
                   100 * (double)row->leaders[i].value / (double)row->values[0]);
    cell_text(table, output_text(&text));
    output_free(&text);
}

/* What an interval's rows have in common. `heap` may be NULL. */
static void cells_interval(struct table *table, const struct intervals *intervals,
                           struct time_range range, const struct heap_interval *heap)
{
    cell_time(table, range.from, intervals->length_ns);
    cell_time(table, range.to, intervals->length_ns);
    if (heap)
        cell_count(table, heap->bytes);
    else if (intervals->heap.count)
        cell_unknown(table);
}

/* `place` is among the rows of its interval. */
static void print_row(struct table *table, const struct request *request,
                      const struct intervals *intervals, const struct interval *row,
                      const struct heap_interval *heap, size_t place)
{
    const struct profile *profile = request->profile;
    const struct thread *thread = &profile->threads.items[row->thread];
    if (place && !table->style->csv)
        table_skip_to(table, intervals->heap.count ? 3 : 2);
    else
        cells_interval(table, intervals, row->range, heap);
    for (size_t id = 0; id < profile->events.count; id++) {
        const struct event *event = &profile->events.items[id];
        if (event->is_time)
            cell_percent(table, (double)row->values[id], (double)(row->range.to - row->range.from));
        else if (!event->exact)
            cell_count(table, row->values[id]);
    }
    cell_id(table, profile->processes.items[thread->process].pid);
    cell_id(table, thread->tid);
    cell_text(table, thread->name);
    cell_leaders(table, request, row);
    table_end_row(table);
}

/* Returns how many threads' rows were left out. */
static size_t print_rows(struct table *table, const struct request *request,
                         const struct intervals *intervals, size_t top)
{
    size_t left_out = 0;
    for (size_t next = 0, next_heap = 0;
         next < intervals->rows.count || next_heap < intervals->heap.count;) {
        const struct heap_interval *heap =
            next_heap < intervals->heap.count ? &intervals->heap.items[next_heap++] : NULL;
        const uint64_t from = heap ? heap->range.from : intervals->rows.items[next].range.from;
        size_t place = 0;
        for (; next < intervals->rows.count && intervals->rows.items[next].range.from <= from;
             next++, place++)
            if (place < top)
                print_row(table, request, intervals, &intervals->rows.items[next], heap, place);
        left_out += place > top ? place - top : 0;
        if (heap && !place) {
            cells_interval(table, intervals, heap->range, heap);
            table_end_row(table);
        }
    }
    return left_out;
}

static void add_columns(struct table *table, const struct profile *profile,
                        const struct intervals *intervals)
{
    table_add_column(table, (struct column){"from s", .key = "from_seconds"});
    table_add_column(table, (struct column){"to s", .key = "to_seconds"});
    if (intervals->heap.count)
        table_add_column(table, (struct column){"heap-live", .key = "heap-live_bytes"});
    if (intervals->heap.count && !intervals->rows.count && !table->style->csv)
        return;
    for (size_t id = 0; id < profile->events.count; id++) {
        const struct event *event = &profile->events.items[id];
        struct output key = {0};
        put_format(&key, "%s%s", event->name, event->is_time ? "_percent" : "");
        if (!event->exact)
            table_add_column(table, (struct column){event->name, .key = output_text(&key)});
        output_free(&key);
    }
    table_add_column(table,
                     (struct column){profile->processes.count > 1 ? "pid" : NULL, .key = "pid"});
    table_add_column(table, (struct column){"tid", .key = "tid"});
    table_add_column(table, (struct column){"thread", .key = "thread", .left = true});
    table_add_column(table, (struct column){"leading functions", .key = "functions", .left = true});
}

bool print_timeline(struct output *out, const struct request *request, const char *name,
                    struct error *error)
{
    (void)name;
    if (!require_timeline(request->profile, error))
        return false;
    struct intervals intervals = timeline_intervals(request->profile);
    const size_t usual = request->style.csv ? SIZE_MAX : USUAL_THREADS;
    const size_t top = request->filter->top ? request->filter->top : usual;
    size_t left_out = 0;
    print_heading(out, &request->style, "Timeline");
    struct table table = table_start(out, &request->style);
    add_columns(&table, request->profile, &intervals);
    while (table_next_pass(&table))
        left_out = print_rows(&table, request, &intervals, top);
    print_more_not_shown(out, &request->style, left_out);
    if (intervals.rows.count)
        print_legend(out, &request->style,
                     "A time is the thread's share of the interval, so 100% of cpu is one core. "
                     "Functions lead by self, in the first event. A thread with no samples has "
                     "no row. --during FROM..TO narrows any view to some seconds, this one too.");
    else if (!intervals.heap.count)
        print_paragraph(out, &request->style, "No samples to show.");
    if (intervals.heap.count)
        print_legend(out, &request->style,
                     "heap-live is the most bytes that the processes were seen to hold in the "
                     "interval. A brief spike may be missed here, though not in heap-peak.");
    intervals_free(&intervals);
    return true;
}
