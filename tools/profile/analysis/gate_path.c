#include "profile/analysis/gate_path.h"

#include "base/number_text.h"
#include "base/output.h"
#include "profile/analysis/call_tree.h"

#include <stdio.h>

/* A message has little room, so a long path keeps its two ends. */
enum { PATH_BYTES_MAX = 600, NAME_BYTES_MAX = 150 };

static int64_t growth(const struct tree_node *node)
{
    return (int64_t)(node->counts[SIDE_NOW].calls - node->counts[SIDE_BASE].calls);
}

static uint32_t most_grown(const struct call_tree *tree, uint32_t function)
{
    const struct tree_node *nodes = tree->nodes.items;
    uint32_t best = NO_ID, end = function == NO_ID ? NO_ID : 0;
    for (uint32_t id = 0; id < tree->nodes.count; id++) {
        if (id >= end && nodes[id].function == function)
            end = nodes[id].end;
        if (id < end && growth(&nodes[id]) > (best == NO_ID ? 0 : growth(&nodes[best])))
            best = id;
    }
    return best;
}

/* A new string. */
static char *path_text(const struct call_tree *tree, uint32_t id)
{
    char *text = copy_string("");
    bool is_cut = false;
    for (; id != NO_ID; id = tree->nodes.items[id].parent) {
        const struct tree_node *node = &tree->nodes.items[id];
        if (node->parent != NO_ID && strlen(text) > PATH_BYTES_MAX - 2 * NAME_BYTES_MAX) {
            is_cut = true;
            continue;
        }
        char *longer = format_string("%.*s%s%s", NAME_BYTES_MAX,
                                     tree->profile->functions.items[node->function].name,
                                     is_cut  ? " > ... > "
                                     : *text ? " > "
                                             : "",
                                     text);
        free(text);
        text = longer;
    }
    return text;
}

void name_grown_path(const struct profile *profile, uint32_t function, struct error *reason)
{
    if (!profile->contexts.count || !profile->base->contexts.count)
        return;
    struct call_tree tree = call_tree_make(profile, &(struct tree_options){.with_base = true});
    const uint32_t id = most_grown(&tree, function);
    if (id != NO_ID) {
        const struct tree_counts *counts = tree.nodes.items[id].counts;
        char *path = path_text(&tree, id);
        const size_t used = strlen(reason->message);
        snprintf(reason->message + used, sizeof reason->message - used,
                 "; the path that grew most, from %s to %s calls, is %s",
                 count_text(counts[SIDE_BASE].calls).text, count_text(counts[SIDE_NOW].calls).text,
                 path);
        free(path);
    }
    call_tree_free(&tree);
}
