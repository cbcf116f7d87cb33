#include "view/tree_changes.h"

#include "view/change_cells.h"
#include "view/measures.h"
#include "view/tree_rows.h"

static struct change total_change(const struct call_tree *tree, uint32_t node, size_t event)
{
    return diff_amounts(tree->profile, event, tree_amounts(tree, node, SIDE_NOW, event)->total,
                        tree_amounts(tree, node, SIDE_BASE, event)->total);
}

static double share(double delta, double whole)
{
    return (delta < 0 ? -delta : delta) / (whole > 0 ? whole : 1);
}

/* Its largest change, as a share of the whole. Among thousands of paths some samples always differ
 * by chance, so where there are counts, only exact figures decide. */
static double weight_of(const struct call_tree *tree, uint32_t node)
{
    const struct profile *profile = tree->profile;
    const struct tree_counts *counts = tree->nodes.items[node].counts;
    const bool by_counts = tree_compares_counts(tree);
    double most = by_counts ? -1 : 0;
    if (by_counts && counts[SIDE_NOW].calls != counts[SIDE_BASE].calls)
        most = share((double)counts[SIDE_NOW].calls - (double)counts[SIDE_BASE].calls,
                     (double)profile->summary.calls + (double)profile->base->summary.calls);
    for (size_t event = 0; event < profile->events.count; event++) {
        const struct change change = total_change(tree, node, event);
        const struct change whole = diff_event(profile, event);
        if (!change.known ||
            (by_counts && !(profile->events.items[event].exact && change.significant)))
            continue;
        /* A change within its error comes after all that are not. */
        const double size =
            share(change.delta, whole.before + whole.now) * (change.significant ? 1 : 1e-9);
        most = size > most ? size : most;
    }
    return most;
}

static void print_node(struct table *table, struct tree_rows *rows, uint32_t id)
{
    const struct call_tree *tree = &rows->tree;
    const struct tree_counts *now = &tree->nodes.items[id].counts[SIDE_NOW];
    const struct tree_counts *before = &tree->nodes.items[id].counts[SIDE_BASE];
    const bool counted = tree_compares_counts(tree) && (now->is_known || before->is_known);
    cells_place(table, rows, id);
    for (size_t event = 0; event < tree->profile->events.count; event++)
        cells_time_change(table, &tree->profile->events.items[event],
                          total_change(tree, id, event));
    cells_count_change(table, counted, (struct count_pair){before->calls, .now = now->calls});
    cells_count_change(table, counted,
                       (struct count_pair){before->call_seqs, .now = now->call_seqs});
    /* That no sample saw a path does not show that it never ran. */
    table->tone = TONE_WARM;
    cell_text(table, !counted              ? ""
                     : !now->is_present    ? "vanished"
                     : !before->is_present ? "new"
                                           : "");
    cell_tree_name(table, rows, id);
    table_end_row(table);
}

void print_tree_changes(struct output *out, const struct request *request)
{
    const struct profile *profile = request->profile;
    const struct style *style = &request->style;
    struct tree_rows rows = tree_rows_choose(request, weight_of);
    const bool by_counts = tree_compares_counts(&rows.tree);
    print_heading(out, style, by_counts ? "Contexts that changed" : "Changes in the call tree");
    struct table table = table_start(out, style);
    add_place_columns(&table);
    for (size_t event = 0; event < profile->events.count; event++) {
        const struct event *shown = &profile->events.items[event];
        add_time_change_columns(&table, profile, event, request->inverted ? "self" : "total",
                                !shown->from_contexts && (event_was_seen(shown) ||
                                                          diff_event(profile, event).before > 0));
    }
    add_count_change_columns(&table, "calls", true);
    add_count_change_columns(&table, "call_seqs", false);
    table_add_column(&table, (struct column){"", .key = "status", .left = true});
    table_add_column(&table, (struct column){"function", .key = "name", .left = true});
    while (table_next_pass(&table))
        for (uint32_t id = 0; id < rows.tree.nodes.count; id++)
            if (rows.shown[id])
                print_node(&table, &rows, id);
    if (!print_tree_rest(out, &rows))
        print_paragraph(out, style, by_counts ? "No context changed." : "No stack was sampled.");
    else if (by_counts)
        print_legend(out, style,
                     "These are the paths whose exact figures changed, with those that lead to "
                     "them. A change marked ~ is within twice its sampling error (±).");
    else
        print_legend(out, style,
                     "A change marked ~ is within twice its sampling error (±), and may be noise. "
                     "With CPROF_CONTEXTS=1 in both runs, each path has exact counts too.");
    tree_rows_free(&rows);
}
