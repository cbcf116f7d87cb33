/* contexts.h: under CPROF_CONTEXTS, a lane's tree of calling contexts.
 *
 * A node is a path of functions, and counts the calls that end such a path. A call of a function
 * that is on the path already counts in that earlier node, so recursion adds no depth. Each frame
 * points to the counter of its context, and a hash table leads from that and a callee to the next.
 *
 * Once the room for stacks is used up, a call that has no node counts in its caller's `unplaced`.
 * Its frame points there, and so do those of all the calls that it makes. */
#pragma once
#include "count/item_chain.h"
#include "stack/frame.h"

/* Matches a call from `parent` of the node's function. */
struct context_slot {
    const uint64_t *parent; /* NULL in an empty slot. */
    struct cprof_context *node;
};

struct context_table {
    uint64_t mask; /* Gives a byte offset. */
    struct context_slot *slots;
    /* The counter of the call being counted, in case a handler jumps away between arc and context.
     */
    uint64_t *pending;
    bool is_full;
    size_t used;
    struct cprof_context *root; /* Stands for the thread; made by the first call. */
    cprof_ref base;             /* The parent of the bottom frame's node. */
    struct item_chain items;
    struct arena arena;
};

void contexts_open(struct context_table *table, struct item_list items);

/* These two and context_find are repeated in assembly. They give byte offsets, yet to be masked: an
 * entry goes to its home or, if that is taken, to the first free slot from its overflow. A hook
 * waits for its home, which is therefore one instruction, on the callee's address and not on its
 * arc. */
static inline uint64_t context_home(const uint64_t *parent, uintptr_t callee)
{
    return callee + 4 * (uintptr_t)parent;
}

static inline uint64_t context_overflow(const uint64_t *parent, uintptr_t callee)
{
    return (callee * SCATTER_FACTOR + (uintptr_t)parent) * SCATTER_FACTOR >> SCATTER_SHIFT;
}

static inline struct context_slot *context_slot_at(const struct context_table *table,
                                                   uint64_t offset)
{
    return &table->slots[(offset & table->mask) / sizeof *table->slots];
}

/* The counter for a call by this arc from the context that counts in `parent`; NULL if a node
 * must be made first. */
static inline uint64_t *context_find(const struct context_table *table, const uint64_t *parent,
                                     const struct cprof_arc *arc)
{
    const struct context_slot *slot = context_slot_at(table, context_home(parent, arc->callee));
    for (uint64_t offset = context_overflow(parent, arc->callee);; offset += sizeof *slot) {
        if (slot->parent == parent && slot->node->function == arc->function)
            return &slot->node->calls;
        if (!slot->parent)
            return table->is_full ? (uint64_t *)((uintptr_t)parent | CONTEXT_UNPLACED) : NULL;
        slot = context_slot_at(table, offset);
    }
}

/* The same for a call by this arc, which is given a node if need be. `caller` is the top frame; if
 * there is none, `interrupted` may be a frame of a lower lane. NULL only if the file is full. */
uint64_t *context_enter(struct context_table *table, const struct frame *caller,
                        const struct frame *interrupted, const struct cprof_arc *arc);

/* After a hook was cut short: makes its context agree with its arc. Takes time in proportion to the
 * number of nodes. */
void contexts_catch_up(struct context_table *table, uint64_t arcs_calls);

/* Counts a call in the counter that one of the above gave. */
/* NOLINTNEXTLINE(readability-non-const-parameter): it overlooks atomic stores. */
static inline void context_count(struct context_table *table, uint64_t *counter, uint64_t step)
{
    store_relaxed(&table->pending, counter);
    signal_fence();
    store_relaxed(counter, *counter + step);
}
