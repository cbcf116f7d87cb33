/* tree.c: sampled stacks and counted contexts, from the top down or the bottom up. */
#include "view/measures.h"
#include "view/tree_changes.h"
#include "view/tree_rows.h"
#include "view/views.h"

/* Its largest share, of any event or of the calls. */
static double weight_of(const struct call_tree *tree, uint32_t node)
{
    const struct profile *profile = tree->profile;
    const uint64_t calls = tree->nodes.items[node].counts[SIDE_NOW].calls;
    double most = calls ? 100 * (double)calls / (double)(profile->summary.calls + 1) : 0;
    for (size_t i = 0; i < profile->events.count; i++) {
        const double percent = event_percent(&profile->events.items[i],
                                             tree_amounts(tree, node, SIDE_NOW, i)->total.value);
        const double size = percent < 0 ? -percent : percent;
        most = size > most ? size : most;
    }
    return most;
}

static void add_columns(struct table *table, const struct request *request)
{
    const struct profile *profile = request->profile;
    const bool is_inverted_text = request->inverted && !request->style.csv;
    add_place_columns(table);
    for (size_t event = 0; event < profile->events.count; event++) {
        /* The counts have columns of their own. */
        const unsigned parts =
            profile->events.items[event].from_contexts ? SHOW_PERCENT : SHOW_USUAL;
        add_amount_columns(table, profile, event, is_inverted_text ? "self" : "total", parts);
        add_amount_columns(table, profile, event, "self",
                           request->inverted               ? 0
                           : profile->summary.totals_known ? parts & ~(unsigned)SHOW_PERCENT
                                                           : parts);
    }
    const bool counts = profile->contexts.count;
    table_add_column(table, (struct column){"calls", .key = counts ? "calls" : NULL});
    table_add_column(table, (struct column){"call_seqs", .key = counts ? "call_seqs" : NULL});
    table_add_column(table, (struct column){"function", .key = "name", .left = true});
}

static void print_node(struct table *table, struct tree_rows *rows, uint32_t id)
{
    const struct profile *profile = rows->tree.profile;
    const struct tree_counts *counts = &rows->tree.nodes.items[id].counts[SIDE_NOW];
    const bool has_total = profile->summary.totals_known || rows->request->inverted;
    cells_place(table, rows, id);
    for (size_t event = 0; event < profile->events.count; event++) {
        const struct tree_amounts *amounts = tree_amounts(&rows->tree, id, SIDE_NOW, event);
        cells_amount(table, &profile->events.items[event], has_total ? &amounts->total : NULL);
        cells_amount(table, &profile->events.items[event], &amounts->self);
    }
    cell_known_count(table, counts->calls, counts->is_known);
    cell_known_count(table, counts->call_seqs, counts->is_known);
    cell_tree_name(table, rows, id);
    table_end_row(table);
}

static const char *legend_of(const struct request *request)
{
    if (request->inverted)
        return "Each function that ran is above its callers, and those are above theirs. Figures "
               "are the top function's own, when it was reached by that path.";
    if (request->profile->contexts.count)
        return "Each function is beneath its caller, with the calls and samples of that path "
               "alone. "
               "A call of a function that is already on the path counts in that earlier row. Code "
               "without hooks has no counts: \"-\".";
    return "Each function is beneath its caller, with the samples taken on that path alone. A "
           "recursion is followed only until a call repeats. Calls that no sample saw are in "
           "--call-graph.";
}

bool print_tree(struct output *out, const struct request *request, const char *name,
                struct error *error)
{
    (void)name, (void)error;
    const struct style *style = &request->style;
    if (request->profile->base) {
        print_tree_changes(out, request);
        return true;
    }
    struct tree_rows rows = tree_rows_choose(request, weight_of);
    print_heading(out, style, request->inverted ? "Call tree, inverted" : "Call tree");
    struct table table = table_start(out, style);
    add_columns(&table, request);
    while (table_next_pass(&table))
        for (uint32_t id = 0; id < rows.tree.nodes.count; id++)
            if (rows.shown[id])
                print_node(&table, &rows, id);
    if (print_tree_rest(out, &rows))
        print_legend(out, style, legend_of(request));
    else
        print_paragraph(out, style,
                        request->profile->nodes.count
                            ? "No sampled stack holds a matching function."
                            : "No stack was sampled.");
    tree_rows_free(&rows);
    return true;
}
