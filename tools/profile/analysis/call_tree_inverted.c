/* call_tree_inverted.c: turns a tree bottom-up. All stacks are read from their ends in step, one
 * caller at a time, so that the rest of a small one need not be read at all. */
#include "profile/analysis/call_tree_parts.h"

/* A stack being read. */
struct climber {
    uint32_t end, at; /* Nodes of the tree from the top down. */
    uint32_t node;    /* The inverted node that it has reached, or NO_ID. */
};

static void add_stack(struct call_tree *inverted, const struct call_tree *tree,
                      const struct climber *climber)
{
    const bool is_last = tree->nodes.items[climber->at].parent == NO_ID;
    for (enum side side = 0; side < tree->sides; side++) {
        const struct tree_counts *end = &tree->nodes.items[climber->end].counts[side];
        struct tree_counts *sum = &inverted->nodes.items[climber->node].counts[side];
        sum->calls += end->calls;
        sum->call_seqs += end->call_seqs;
        sum->is_present |= end->is_present;
        sum->is_known |= end->is_known;
        for (size_t event = 0; event < tree->profile->events.count; event++) {
            const struct amount self = tree_amounts(tree, climber->end, side, event)->self;
            struct tree_amounts *amounts = tree_amounts(inverted, climber->node, side, event);
            amount_add(&amounts->total, self);
            if (is_last)
                amount_add(&amounts->self, self);
        }
    }
}

static bool is_large(const struct call_tree *tree, uint32_t id, double least_share)
{
    const struct profile *profile = tree->profile;
    for (enum side side = 0; side < tree->sides; side++) {
        if ((double)tree->nodes.items[id].counts[side].calls >
            least_share * (double)profile->summary.calls)
            return true;
        for (size_t event = 0; event < profile->events.count; event++) {
            const double percent = event_percent(&profile->events.items[event],
                                                 tree_amounts(tree, id, side, event)->total.value);
            if (percent > 100 * least_share || percent < -100 * least_share)
                return true;
        }
    }
    return least_share <= 0;
}

struct call_tree tree_inverted(const struct call_tree *tree, const bool *kept, double least_share)
{
    struct call_tree inverted = empty_tree_like(tree);
    array_reserve(&inverted.nodes, tree->nodes.count + 1);
    ARRAY(struct climber) climbers = {0};
    for (uint32_t id = 0; id < tree->nodes.count; id++)
        if (kept[id])
            array_push(&climbers, (struct climber){id, id, NO_ID});
    while (climbers.count) {
        struct map level = {0};
        for (size_t i = 0; i < climbers.count; i++) {
            struct climber *climber = &climbers.items[i];
            const uint32_t function = tree->nodes.items[climber->at].function;
            const uint32_t fresh = (uint32_t)inverted.nodes.count;
            const uint32_t id = map_intern(&level, climber->node, function, fresh);
            climber->node = id == fresh ? tree_add_node(&inverted, climber->node, function) : id;
            add_stack(&inverted, tree, climber);
        }
        map_free(&level);
        size_t left = 0;
        for (size_t i = 0; i < climbers.count; i++) {
            struct climber climber = climbers.items[i];
            climber.at = tree->nodes.items[climber.at].parent;
            if (climber.at != NO_ID && is_large(&inverted, climber.node, least_share))
                climbers.items[left++] = climber;
            else
                inverted.was_cut |= climber.at != NO_ID;
        }
        climbers.count = left;
    }
    array_free(&climbers);
    return inverted;
}
