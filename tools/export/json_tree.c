/* json_tree.c: the "tree" of the JSON report. */
#include "export/json_sections.h"
#include "profile/analysis/call_tree.h"

static void write_measure(struct json_report *report, const struct call_tree *tree, uint32_t id,
                          enum side side, bool is_total)
{
    const struct profile *profile = tree->profile;
    const struct summary *summary = &(side == SIDE_BASE ? profile->base : profile)->summary;
    const bool is_known = !is_total || summary->totals_known || report->request->inverted;
    json_open(&report->json, is_total ? "total" : "self", '{');
    for (size_t i = 0; i < profile->events.count; i++) {
        const struct event *event = &profile->events.items[i];
        const struct tree_amounts *amounts = tree_amounts(tree, id, side, i);
        if (!is_known || (side == SIDE_BASE && event->base == NO_ID))
            json_null(&report->json, event->name);
        else
            json_event_value(&report->json, event->name, event,
                             (is_total ? amounts->total : amounts->self).value);
    }
    json_close(&report->json, '}');
}

static void write_figures(struct json_report *report, const struct call_tree *tree, uint32_t id,
                          enum side side)
{
    const struct tree_counts *counts = tree->nodes.items[id].counts;
    const bool is_known =
        counts[side].is_known || (tree_compares_counts(tree) && counts[SIDE_BASE].is_known);
    json_known_count(&report->json, "calls", counts[side].calls, is_known);
    json_known_count(&report->json, "call_seqs", counts[side].call_seqs, is_known);
    write_measure(report, tree, id, side, false);
    write_measure(report, tree, id, side, true);
}

void json_tree(struct json_report *report)
{
    const struct request *request = report->request;
    struct json *json = &report->json;
    struct call_tree tree = call_tree_make(
        request->profile, &(struct tree_options){request->selection->function_matches,
                                                 request->labels, .whole_totals = true,
                                                 .with_base = true, .inverted = request->inverted});
    json_open(json, "tree", '[');
    for (uint32_t id = 0; id < tree.nodes.count; id++) {
        const struct tree_node *node = &tree.nodes.items[id];
        json_open(json, NULL, '{');
        json_id(json, "id", id);
        json_id(json, "parent", node->parent);
        json_function_id(report, "function", node->function);
        write_figures(report, &tree, id, SIDE_NOW);
        if (node->counts[SIDE_BASE].is_present) {
            json_open(json, "base", '{');
            write_figures(report, &tree, id, SIDE_BASE);
            json_close(json, '}');
        } else if (request->profile->base) {
            json_null(json, "base");
        }
        json_close(json, '}');
    }
    json_close(json, ']');
    call_tree_free(&tree);
}
