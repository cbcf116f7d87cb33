/* call_tree_parts.h: what the steps of call_tree_make share. Until the last, nodes are in any order
 * that puts parents first. */
#pragma once
#include "profile/analysis/call_tree.h"

static inline struct call_tree empty_tree_like(const struct call_tree *tree)
{
    return (struct call_tree){tree->profile, .sides = tree->sides, .was_cut = tree->was_cut};
}

static inline size_t amounts_per_node(const struct call_tree *tree)
{
    return tree->sides * tree->profile->events.count;
}

/* With no figures. */
static inline uint32_t tree_add_node(struct call_tree *tree, uint32_t parent, uint32_t function)
{
    const uint32_t depth = parent == NO_ID ? 0 : tree->nodes.items[parent].depth + 1;
    array_push(&tree->nodes, (struct tree_node){parent, function, depth, .end = 0});
    for (size_t i = 0; i < amounts_per_node(tree); i++)
        array_push(&tree->amounts, (struct tree_amounts){0});
    return (uint32_t)tree->nodes.count - 1;
}

/* Uses each node's self figures and calls, and nothing of nodes that are not `kept`. */
struct call_tree tree_inverted(const struct call_tree *tree, const bool *kept, double least_share);

/* Only the `kept` nodes, whose parents must be kept too; NULL keeps all. */
struct call_tree tree_in_order(const struct call_tree *tree, const bool *kept,
                               const struct tree_options *options);
