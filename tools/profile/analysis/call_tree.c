/* call_tree.c: gathers the nodes of a profile and its base, and filters them. */
#include "profile/analysis/call_tree_parts.h"

struct gatherer {
    struct call_tree tree;
    struct map ids;
};

static uint32_t node_for(struct gatherer *gatherer, uint32_t parent, uint32_t function)
{
    const uint32_t fresh = (uint32_t)gatherer->tree.nodes.count;
    const uint32_t id = map_intern(&gatherer->ids, parent, function, fresh);
    return id == fresh ? tree_add_node(&gatherer->tree, parent, function) : id;
}

/* A new array, by the side's function: the profile's own. A diff gives it those that vanished. */
static uint32_t *own_functions(const struct profile *profile, enum side side)
{
    const size_t count = (side == SIDE_BASE ? profile->base : profile)->functions.count;
    uint32_t *own = allocate(count, sizeof *own);
    for (uint32_t id = 0; id < profile->functions.count; id++) {
        const uint32_t theirs = side == SIDE_BASE ? profile->functions.items[id].base : id;
        if (theirs != NO_ID)
            own[theirs] = id;
    }
    return own;
}

static void add_figures(struct call_tree *tree, uint32_t id, enum side side,
                        const struct node *node)
{
    const struct profile *profile = tree->profile;
    struct tree_counts *counts = &tree->nodes.items[id].counts[side];
    counts->calls += node->calls;
    counts->is_present = true;
    counts->is_known |= node->is_context;
    for (size_t event = 0; event < profile->events.count; event++) {
        const size_t column = side == SIDE_BASE ? profile->events.items[event].base : event;
        if (column != NO_ID)
            amount_add(
                &tree_amounts(tree, id, side, event)->self,
                profile_amount(side == SIDE_BASE ? profile->base : profile, node->self, column));
    }
}

/* Only samples show the code without hooks between two contexts, so two runs may disagree on it.
 * To compare them, each context hangs straight from the one that encloses it. */
static void gather(struct gatherer *gatherer, enum side side)
{
    struct call_tree *tree = &gatherer->tree;
    const struct profile *from = side == SIDE_BASE ? tree->profile->base : tree->profile;
    uint32_t *functions = own_functions(tree->profile, side);
    uint32_t *ids = allocate(from->nodes.count, sizeof *ids);
    uint32_t *contexts = allocate(from->nodes.count, sizeof *contexts);
    for (size_t i = 0; i < from->nodes.count; i++) {
        const struct node *node = &from->nodes.items[i];
        const uint32_t parent = node->parent == NO_ID ? NO_ID : ids[node->parent];
        const uint32_t context = node->parent == NO_ID ? NO_ID : contexts[node->parent];
        ids[i] =
            node_for(gatherer, node->is_context && tree_compares_counts(tree) ? context : parent,
                     functions[node->function]);
        contexts[i] = node->is_context ? ids[i] : context;
        add_figures(tree, ids[i], side, node);
    }
    free(functions);
    free(ids);
    free(contexts);
}

static bool has_own_figures(const struct call_tree *tree, uint32_t id)
{
    for (enum side side = 0; side < tree->sides; side++) {
        if (tree->nodes.items[id].counts[side].calls)
            return true;
        for (size_t event = 0; event < tree->profile->events.count; event++) {
            const struct amount self = tree_amounts(tree, id, side, event)->self;
            if (self.value || self.hits)
                return true;
        }
    }
    return false;
}

/* A new array, by node: whether a wanted stack ends there. */
static bool *find_stack_ends(const struct call_tree *tree, const bool *wanted)
{
    bool *ends = allocate(tree->nodes.count, sizeof *ends);
    for (size_t id = 0; id < tree->nodes.count; id++) {
        const struct tree_node *node = &tree->nodes.items[id];
        ends[id] =
            !wanted || wanted[node->function] || (node->parent != NO_ID && ends[node->parent]);
    }
    for (uint32_t id = 0; id < tree->nodes.count; id++)
        ends[id] &= has_own_figures(tree, id);
    return ends;
}

/* `ends` is NULL to count every stack. */
static void add_totals(struct call_tree *tree, const bool *ends)
{
    for (uint32_t id = (uint32_t)tree->nodes.count; id-- > 0;) {
        struct tree_node *node = &tree->nodes.items[id];
        const bool counts = !ends || ends[id];
        for (enum side side = 0; side < tree->sides; side++) {
            node->counts[side].call_seqs += counts ? node->counts[side].calls : 0;
            if (node->parent != NO_ID)
                tree->nodes.items[node->parent].counts[side].call_seqs +=
                    node->counts[side].call_seqs;
            for (size_t event = 0; event < tree->profile->events.count; event++) {
                struct tree_amounts *amounts = tree_amounts(tree, id, side, event);
                amounts->self = counts ? amounts->self : (struct amount){0};
                amount_add(&amounts->total, amounts->self);
                if (node->parent != NO_ID)
                    amount_add(&tree_amounts(tree, node->parent, side, event)->total,
                               amounts->total);
            }
        }
    }
}

struct call_tree call_tree_make(const struct profile *profile, const struct tree_options *options)
{
    struct gatherer gatherer = {
        .tree = {profile, .sides = options->with_base && profile->base ? SIDES : 1}};
    struct call_tree *tree = &gatherer.tree;
    for (enum side side = 0; side < tree->sides; side++)
        gather(&gatherer, side);
    map_free(&gatherer.ids);
    bool *kept = find_stack_ends(tree, options->wanted);
    add_totals(tree, options->whole_totals ? NULL : kept);
    if (options->inverted) {
        const struct call_tree inverted = tree_inverted(tree, kept, options->least_share);
        call_tree_free(tree);
        *tree = inverted;
    } else {
        for (size_t id = tree->nodes.count; id-- > 0;)
            if (tree->nodes.items[id].parent != NO_ID)
                kept[tree->nodes.items[id].parent] |= kept[id];
    }
    const struct call_tree ordered = tree_in_order(tree, options->inverted ? NULL : kept, options);
    call_tree_free(tree);
    free(kept);
    return ordered;
}
