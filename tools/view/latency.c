/* latency.c: how long the calls of each timed function took, and which were slowest. */
#include "profile/analysis/latency.h"

#include "view/latency_changes.h"
#include "view/legend.h"
#include "view/measures.h"
#include "view/views.h"

enum { DETAILED_BY_DEFAULT = 5, BAR_WIDTH = 40, STACK_SHOWN = 8 };

static void cell_time(struct table *table, double seconds, bool known)
{
    if (known)
        cell_number(table, seconds, duration_text(seconds));
    else
        cell_unknown(table);
}

static void print_summary(struct output *out, const struct request *request,
                          const struct latency *const *rows, size_t count)
{
    struct table table = table_start(out, &request->style);
    table_add_column(&table, (struct column){"calls", .key = "calls"});
    table_add_column(&table, (struct column){"unreturned", .key = "unreturned"});
    table_add_column(&table, (struct column){"total", .key = "total", .detail = DETAIL_DERIVED});
    table_add_column(&table, (struct column){"mean", .key = "mean", .detail = DETAIL_DERIVED});
    for (size_t i = 0; i < LATENCY_FIGURES; i++)
        table_add_column(&table,
                         (struct column){latency_figure_names[i], .key = latency_figure_names[i]});
    add_function_columns(&table);
    while (table_next_pass(&table))
        for (size_t i = 0; i < count; i++) {
            const struct latency *row = rows[i];
            cell_count(&table, row->calls);
            if (row->unreturned || request->style.csv)
                cell_count(&table, row->unreturned);
            else
                cell_blank(&table);
            cell_time(&table, row->total, row->calls);
            cell_time(&table, row->calls ? row->total / (double)row->calls : 0, row->calls);
            for (size_t figure = 0; figure < LATENCY_FIGURES; figure++)
                cell_time(&table, row->figures[figure], row->calls);
            cells_function(&table, request, row->function);
            table_end_row(&table);
        }
}

/* One row for each doubling of the time, which no bucket straddles. */
static void print_histogram(struct output *out, const struct style *style,
                            const struct latency *row)
{
    struct table table = table_start(out, style);
    table_add_column(&table, (struct column){.title = "below"});
    table_add_column(&table, (struct column){.title = "calls"});
    table_add_column(&table, (struct column){"", .left = true});
    while (table_next_pass(&table)) {
        size_t at = 0;
        for (uint64_t below_ns = 1; at < row->bars.count; below_ns *= 2) {
            const double below = (double)below_ns / NS_PER_SECOND;
            uint64_t calls = 0;
            for (; at < row->bars.count && row->bars.items[at].to <= below; at++)
                calls += row->bars.items[at].calls;
            if (!at)
                continue;
            char bar[BAR_WIDTH + 1] = "";
            const double share = calls < row->calls ? (double)calls / (double)row->calls : 1;
            memset(bar, '#', calls ? 1 + (size_t)(share * (BAR_WIDTH - 1)) : 0);
            cell_time(&table, below, true);
            cell_count(&table, calls);
            cell_text(&table, bar);
            table_end_row(&table);
        }
    }
}

static void cell_callers(struct table *table, const struct request *request, uint32_t frame)
{
    const struct frame *frames = request->profile->frames.items;
    struct output text = {0};
    size_t shown = 0;
    for (frame = frames[frame].parent; frame != NO_ID && shown < STACK_SHOWN;
         frame = frames[frame].parent)
        put_format(&text, "%s%s", shown++ ? " < " : "", request->labels[frames[frame].function]);
    put_string(&text, frame == NO_ID ? "" : " < ...");
    cell_text(table, output_text(&text));
    output_free(&text);
}

static void print_slowest(struct output *out, const struct request *request,
                          const struct latency *row)
{
    struct table table = table_start(out, &request->style);
    table_add_column(&table, (struct column){.title = "slowest"});
    table_add_column(&table, (struct column){.title = "start (s)"});
    table_add_column(&table, (struct column){.title = "tid"});
    table_add_column(&table, (struct column){"called from", .left = true});
    while (table_next_pass(&table))
        for (size_t i = 0; i < row->slowest.count; i++) {
            const struct timed_call *call = &row->slowest.items[i];
            cell_time(&table, call->seconds, true);
            cell_number(&table, call->start, fixed_text(call->start, 3));
            cell_id(&table, call->tid);
            cell_callers(&table, request, call->frame);
            table_end_row(&table);
        }
}

static void print_details(struct output *out, const struct request *request,
                          const struct latency *const *rows, size_t count)
{
    const size_t most = request->filter->top ? count : DETAILED_BY_DEFAULT;
    for (size_t i = 0; i < count && i < most; i++) {
        if (!rows[i]->calls)
            continue;
        print_heading(out, &request->style, request->labels[rows[i]->function]);
        print_histogram(out, &request->style, rows[i]);
        put_char(out, '\n');
        print_slowest(out, request, rows[i]);
    }
    print_more_not_shown(out, &request->style, count > most ? count - most : 0);
}

static void print_rows(struct output *out, const struct request *request,
                       const struct latencies *latencies)
{
    ARRAY(const struct latency *) rows = {0};
    for (size_t i = 0; i < latencies->rows.count; i++)
        if (request->selection->function_matches[latencies->rows.items[i].function])
            array_push(&rows, &latencies->rows.items[i]);
    const size_t top = request->filter->top, shown = top && top < rows.count ? top : rows.count;
    print_heading(out, &request->style, "Latency");
    print_summary(out, request, rows.items, shown);
    print_more_not_shown(out, &request->style, rows.count - shown);
    if (!request->style.csv)
        print_details(out, request, rows.items, shown);
    if (rows.count)
        print_legend(
            out, &request->style,
            "Times are elapsed, waiting included, and every call is timed; under recursion, "
            "the outermost. Percentiles are within 2%. A call that has not returned, as "
            "after a longjmp, is in none of them. To see what ran during a slow call, "
            "give its start to --during.");
    else
        print_paragraph(out, &request->style,
                        latencies->rows.count ? "No timed function matches."
                        : profile_has_note(request->profile, "during")
                            ? "Timed calls are summed over the whole run, so --during has none."
                        : request->profile->latency_choices.count
                            ? "No call was timed."
                            : "No call was timed. Choose functions with cprof-run --latency GLOBS, "
                              "or CPROF_LATENCY.");
    free((void *)rows.items);
}

bool print_latency(struct output *out, const struct request *request, const char *name,
                   struct error *error)
{
    (void)name, (void)error;
    struct latencies latencies = latencies_make(request->profile);
    if (request->profile->base)
        print_latency_changes(out, request, &latencies);
    else
        print_rows(out, request, &latencies);
    latencies_free(&latencies);
    return true;
}
