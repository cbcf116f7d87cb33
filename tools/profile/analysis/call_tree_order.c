/* call_tree_order.c: sorts siblings, and puts each node before its descendants. */
#include "profile/analysis/call_tree_parts.h"

#include <string.h>

struct sibling {
    int64_t size;
    uint64_t count;
    const char *label;
    uint32_t parent_plus_one, id;
};

static int compare_siblings(const void *left, const void *right)
{
    const struct sibling *a = left, *b = right;
    if (a->parent_plus_one != b->parent_plus_one)
        return COMPARE(a->parent_plus_one, b->parent_plus_one);
    if (a->size != b->size)
        return COMPARE(b->size, a->size);
    if (a->count != b->count)
        return COMPARE(b->count, a->count);
    const int order = strcmp(a->label, b->label);
    return order ? order : COMPARE(a->id, b->id);
}

static struct sibling sibling_of(const struct call_tree *tree, uint32_t id,
                                 const struct tree_options *options)
{
    const struct profile *profile = tree->profile;
    const struct tree_node *node = &tree->nodes.items[id];
    struct sibling sibling = {.label = options->labels
                                           ? options->labels[node->function]
                                           : profile->functions.items[node->function].name,
                              .parent_plus_one = node->parent + 1,
                              .id = id};
    if (options->by_label)
        return sibling;
    const struct tree_counts *now = &node->counts[SIDE_NOW];
    sibling.count = options->inverted ? now->calls : now->call_seqs;
    if (tree_compares_counts(tree))
        sibling.size = options->inverted
                           ? (int64_t)(now->calls - node->counts[SIDE_BASE].calls)
                           : (int64_t)(now->call_seqs - node->counts[SIDE_BASE].call_seqs);
    else if (profile->events.count)
        sibling.size = (int64_t)tree_amounts(tree, id, SIDE_NOW, 0)->total.value;
    return sibling;
}

struct call_tree tree_in_order(const struct call_tree *tree, const bool *kept,
                               const struct tree_options *options)
{
    const size_t width = amounts_per_node(tree);
    ARRAY(struct sibling) siblings = {0};
    uint32_t *sizes = allocate(tree->nodes.count, sizeof *sizes); /* Of each subtree. */
    for (uint32_t id = (uint32_t)tree->nodes.count; id-- > 0;) {
        if (kept && !kept[id])
            continue;
        array_push(&siblings, sibling_of(tree, id, options));
        sizes[id]++;
        if (tree->nodes.items[id].parent != NO_ID)
            sizes[tree->nodes.items[id].parent] += sizes[id];
    }
    array_sort(&siblings, compare_siblings);

    struct call_tree ordered = empty_tree_like(tree);
    for (size_t i = 0; i < siblings.count; i++)
        tree_add_node(&ordered, NO_ID, NO_ID);
    /* Families are in the order of their parents, so a parent has its place before its children. */
    uint32_t *places = allocate(tree->nodes.count, sizeof *places), next = 0;
    for (size_t i = 0; i < siblings.count; i++) {
        const uint32_t id = siblings.items[i].id;
        struct tree_node node = tree->nodes.items[id];
        if (i && siblings.items[i].parent_plus_one != siblings.items[i - 1].parent_plus_one)
            next = places[node.parent] + 1;
        places[id] = next;
        node.parent = node.parent == NO_ID ? NO_ID : places[node.parent];
        node.end = next += sizes[id];
        ordered.nodes.items[places[id]] = node;
        for (size_t at = 0; at < width; at++)
            ordered.amounts.items[places[id] * width + at] = tree->amounts.items[id * width + at];
    }
    array_free(&siblings);
    free(sizes);
    free(places);
    return ordered;
}
