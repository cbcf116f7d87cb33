/* call_tree.h: the tree of stacks and contexts as it is shown: filtered, perhaps bottom-up, perhaps
 * beside the base's, and in an order that does not depend on which thread ran first. */
#pragma once
#include "profile/profile.h"

struct tree_options {
    const bool *wanted;        /* By function: only stacks that hold one are there. NULL for all. */
    const char *const *labels; /* By function, to order siblings. */
    bool whole_totals;         /* Totals also count the stacks that are not wanted. */
    bool by_label;             /* Otherwise the largest sibling is first. */
    bool with_base;            /* Add the base's nodes and figures, if there is a base. */
    /* The roots are the functions that ran, and their children their callers. A node's total is
     * then the root's self on that path, and its self the part where the stack ends. */
    bool inverted;
    double least_share; /* An inverted node with less, of every figure, gets no children. */
};

enum side { SIDE_NOW, SIDE_BASE, SIDES };

struct tree_counts {
    uint64_t calls, call_seqs;
    bool is_present; /* This side has the path. */
    bool is_known;   /* It is a context, not just a sampled frame. */
};

struct tree_node {
    uint32_t parent, function, depth;
    uint32_t end; /* The first node after its descendants. */
    struct tree_counts counts[SIDES];
};

struct tree_amounts {
    struct amount self, total;
};

/* Each node is followed by its descendants. */
struct call_tree {
    const struct profile *profile;
    ARRAY(struct tree_node) nodes;
    ARRAY(struct tree_amounts) amounts; /* By node, side and the profile's event. */
    size_t sides;
    bool was_cut; /* By `least_share`. */
};

struct call_tree call_tree_make(const struct profile *profile, const struct tree_options *options);

static inline void call_tree_free(struct call_tree *tree)
{
    array_free(&tree->nodes);
    array_free(&tree->amounts);
}

/* Valid until a node is added. */
static inline struct tree_amounts *tree_amounts(const struct call_tree *tree, uint32_t node,
                                                enum side side, size_t event)
{
    return &tree->amounts.items[(node * tree->sides + side) * tree->profile->events.count + event];
}

/* Whether both sides have contexts, so that their counts can be compared. */
static inline bool tree_compares_counts(const struct call_tree *tree)
{
    return tree->sides == SIDES && tree->profile->contexts.count &&
           tree->profile->base->contexts.count;
}
