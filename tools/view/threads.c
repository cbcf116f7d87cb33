/* threads.c: a row per thread. */
#include "view/legend.h"
#include "view/measures.h"
#include "view/views.h"

struct thread_row {
    const struct thread *thread;
    const char *name; /* The keys to sort by, in order; those not in use are all equal. */
    int64_t weight;
    uint64_t calls;
};

static int compare_rows(const void *left, const void *right)
{
    const struct thread_row *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    if (!order)
        order = COMPARE(b->weight, a->weight);
    if (!order)
        order = COMPARE(b->calls, a->calls);
    return order ? order : COMPARE(a->thread, b->thread);
}

static struct thread_row row_of(const struct profile *profile, const struct thread *thread,
                                enum sort_key sort)
{
    struct thread_row row = {thread, .name = sort == SORT_NAME ? thread->name : ""};
    if (sort == SORT_NAME || sort == SORT_FIRST)
        return row;
    row.calls = thread->calls;
    if (sort != SORT_CALLS && sort != SORT_SEQS && profile->events.count)
        row.weight = (int64_t)profile_amount(profile, thread->self, 0).value;
    return row;
}

static void print_row(struct table *table, const struct profile *profile,
                      const struct thread *thread)
{
    const struct process *process = &profile->processes.items[thread->process];
    double clock = (double)thread->cpu_ns / 1e9;
    cells_measure(table, profile, thread->self, thread_was_timed(profile, thread));
    cell_known_count(table, thread->calls, thread->calls_known);
    if (thread->cpu_ns)
        cell_number(table, clock, duration_text(clock));
    else
        cell_unknown(table);
    cell_text(table, process->host);
    cell_id(table, process->pid);
    cell_id(table, thread->tid);
    if (thread->threads == 1 && !table->style->csv)
        cell_blank(table);
    else
        cell_count(table, thread->threads);
    cell_text(table, thread->name);
    table_end_row(table);
}

static bool has_several_hosts(const struct profile *profile)
{
    for (size_t i = 1; i < profile->processes.count; i++)
        if (profile->processes.items[i].host != profile->processes.items[0].host)
            return true;
    return false;
}

bool print_threads(struct output *out, const struct request *request, const char *name,
                   struct error *error)
{
    (void)name, (void)error;
    const struct profile *profile = request->profile;
    ARRAY(struct thread_row) rows = {0};
    for (size_t i = 0; i < profile->threads.count; i++)
        array_push(&rows, row_of(profile, &profile->threads.items[i], request->filter->sort));
    array_sort(&rows, compare_rows);
    size_t top = request->filter->top;
    size_t shown = top && top < rows.count ? top : rows.count;

    print_heading(out, &request->style, "Threads");
    struct table table = table_start(out, &request->style);
    add_measure_columns(&table, profile, "self", SHOW_USUAL);
    table_add_column(&table, (struct column){"calls", .key = "calls"});
    table_add_column(&table, (struct column){"CPU clock", .key = "cpu_seconds"});
    table_add_column(&table, (struct column){has_several_hosts(profile) ? "host" : NULL,
                                             .key = "host", .left = true});
    table_add_column(&table, (struct column){"pid", .key = "pid"});
    table_add_column(&table, (struct column){"tid", .key = "tid"});
    table_add_column(&table, (struct column){"threads", .key = "threads"});
    table_add_column(&table, (struct column){"name", .key = "name", .left = true});
    while (table_next_pass(&table))
        for (size_t i = 0; i < shown; i++)
            print_row(&table, profile, rows.items[i].thread);
    print_more_not_shown(out, &request->style, rows.count - shown);
    if (rows.count)
        print_legend(
            out, &request->style,
            "Self is the thread's samples less cprof's overhead; the CPU clock is the "
            "kernel's count, with that overhead. --thread GLOB narrows any view to some threads.");
    else
        print_paragraph(out, &request->style, "No thread to show.");
    array_free(&rows);
    return true;
}
