/* lines.c: self time per source line. */
#include "view/legend.h"
#include "view/line_labels.h"
#include "view/measures.h"
#include "view/views.h"

static void print_table(struct output *out, const struct request *request,
                        const struct line_costs *costs, const struct ranked_lines *lines)
{
    const struct profile *profile = request->profile;
    struct line_labels labels = {0};
    for (size_t i = 0; i < lines->rows.count; i++)
        line_labels_add(&labels, lines->rows.items[i]->file, lines->rows.items[i]->inlined_from);
    line_labels_finish(&labels);

    struct table table = table_start(out, &request->style);
    add_measure_columns(&table, profile, "self", SHOW_USUAL);
    table_add_column(&table, (struct column){.title = "executions", .key = "executions"});
    add_line_columns(&table);
    while (table_next_pass(&table))
        for (size_t i = 0; i < lines->rows.count; i++) {
            const struct line_cost *row = lines->rows.items[i];
            for (size_t event = 0; event < profile->events.count; event++)
                cells_amount(&table, &profile->events.items[event],
                             &line_amounts(costs, row->self)[event]);
            cell_known_count(&table, row->executions, row->has_executions);
            cells_line(&table, request, &labels, row);
            table_end_row(&table);
        }
    line_labels_free(&labels);
}

bool print_lines(struct output *out, const struct request *request, const char *name,
                 struct error *error)
{
    (void)name, (void)error;
    const struct style *style = &request->style;
    struct line_costs costs;
    line_costs_make(&costs, request->profile, LINES_INNERMOST);
    struct ranked_lines lines = rank_lines(
        &costs, LINES_BY_RUNNING, request->selection->function_matches, request->filter->top);

    print_heading(out, style, "Lines");
    print_table(out, request, &costs, &lines);
    print_more_not_shown(out, style, lines.left_out);
    print_missing_lines(out, request, &lines);
    if (!lines.rows.count) {
        print_paragraph(out, style, "No line has a sample.");
    } else {
        start_terms(out, style);
        print_term(out, style, "self",
                   "Samples taken on the line. A function's lines sum to its self time.");
        if (request->profile->blocks.count)
            print_term(out, style, "executions",
                       "The highest count of any basic block on the line. Optimisation blurs it.");
        print_term(out, style, "function",
                   "\"f in g\" is a line of f that was inlined, and counts as g's self time.");
    }
    array_free(&lines.rows);
    line_costs_free(&costs);
    return true;
}
