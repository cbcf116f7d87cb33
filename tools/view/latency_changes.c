#include "view/latency_changes.h"

#include "view/change_cells.h"
#include "view/legend.h"
#include "view/measures.h"

/* One of the two may be NULL. */
struct pair {
    uint32_t function;
    const struct latency *before, *now;
};

static double total_change(const struct pair *pair)
{
    const double change =
        (pair->now ? pair->now->total : 0) - (pair->before ? pair->before->total : 0);
    return change < 0 ? -change : change;
}

static int compare_pairs(const void *left, const void *right)
{
    const struct pair *a = left, *b = right;
    const int order = COMPARE(total_change(b), total_change(a));
    return order ? order : COMPARE(a->function, b->function);
}

/* NULL is a side on which no call returned. */
static void cells_figure(struct table *table, const double *before, const double *now)
{
    const double *sides[] = {before, now};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        if (sides[i])
            cell_number(table, *sides[i], duration_text(*sides[i]));
        else
            cell_unknown(table);
    if (!before || !now || *before <= 0) {
        cell_unknown(table);
        return;
    }
    const double change = *now / *before - 1;
    const int sign = COMPARE(change, 0);
    cell_number(table, 100 * change, signed_text(sign, percent_text(sign * change)));
}

static const double *figure_of(const struct latency *row, size_t figure)
{
    return row && row->calls ? &row->figures[figure] : NULL;
}

static void cell_calls_of(struct table *table, const struct latency *row)
{
    cell_known_count(table, row ? row->calls : 0, row != NULL);
}

/* Text has a row for each figure, as they would not fit side by side. So has CSV. */
static void print_pair(struct table *table, const struct request *request, const struct pair *pair)
{
    cell_text(table, "calls");
    cell_calls_of(table, pair->before);
    cell_calls_of(table, pair->now);
    cell_blank(table);
    cells_function(table, request, pair->function);
    table_end_row(table);
    for (size_t figure = 0; figure < LATENCY_FIGURES; figure++) {
        cell_text(table, latency_figure_names[figure]);
        cells_figure(table, figure_of(pair->before, figure), figure_of(pair->now, figure));
        if (request->style.csv)
            cells_function(table, request, pair->function);
        table_end_row(table);
    }
}

void print_latency_changes(struct output *out, const struct request *request,
                           const struct latencies *now)
{
    const struct profile *profile = request->profile;
    struct latencies before = latencies_make(profile->base);
    ARRAY(struct pair) pairs = {0};
    for (uint32_t id = 0; id < profile->functions.count; id++) {
        const struct pair pair = {id, latency_of(&before, profile->functions.items[id].base),
                                  latency_of(now, id)};
        if ((pair.before || pair.now) && request->selection->function_matches[id])
            array_push(&pairs, pair);
    }
    array_sort(&pairs, compare_pairs);
    const size_t top = request->filter->top, shown = top && top < pairs.count ? top : pairs.count;
    print_heading(out, &request->style, "Changes in latency");
    struct table table = table_start(out, &request->style);
    table_add_column(&table, (struct column){"", .key = "figure", .left = true});
    table_add_column(&table, (struct column){"base", .key = "base"});
    table_add_column(&table, (struct column){"now", .key = "now"});
    table_add_column(&table, (struct column){"change", .key = "change_percent"});
    add_function_columns(&table);
    while (table_next_pass(&table))
        for (size_t i = 0; i < shown; i++) {
            table_rule(&table);
            print_pair(&table, request, &pairs.items[i]);
        }
    print_more_not_shown(out, &request->style, pairs.count - shown);
    if (pairs.count)
        print_legend(out, &request->style,
                     "Percentiles are within 2%, but elapsed times vary from run to run with the "
                     "machine's load. A dash is a side that timed no call of the function.");
    else
        print_paragraph(out, &request->style, "No call was timed in either profile.");
    array_free(&pairs);
    latencies_free(&before);
}
