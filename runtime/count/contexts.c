#include "count/contexts.h"

#include "file/stack_budget.h"

/* Up to SPARSE_CAPACITY a table is at most an eighth full, room permitting: a search that goes past
 * its first slot costs a mispredicted branch. Otherwise it is at most half full. */
enum { FIRST_CAPACITY = 128, SPARSE_CAPACITY = 1 << 17 };

void contexts_open(struct context_table *table, struct item_list items)
{
    static struct context_slot empty;
    *table = (struct context_table){.slots = &empty, .items.list = items};
}

static size_t capacity_of(const struct context_table *table)
{
    return table->mask / sizeof *table->slots + 1;
}

static void insert(struct context_table *table, struct context_slot added)
{
    const struct cprof_arc *arc = store_item(added.node->arc);
    struct context_slot *slot = context_slot_at(table, context_home(added.parent, arc->callee));
    for (uint64_t offset = context_overflow(added.parent, arc->callee); slot->parent;
         offset += sizeof *slot)
        slot = context_slot_at(table, offset);
    slot->node = added.node;
    publish(&slot->parent, added.parent);
}

static bool reserve_slot(struct context_table *table)
{
    const struct context_table old = *table;
    const size_t had = capacity_of(&old), capacity = old.mask ? 2 * had : FIRST_CAPACITY;
    if (old.used < had / (had < SPARSE_CAPACITY ? 8 : 2))
        return true;
    struct context_table grown = {.mask = (capacity - 1) * sizeof *old.slots};
    if (stack_budget_take((capacity - had) * sizeof *old.slots))
        grown.slots = arena_take(&table->arena, capacity * sizeof *old.slots);
    if (!grown.slots)
        return old.used < had / 2;
    for (size_t i = 0; i < had; i++)
        if (old.slots[i].parent)
            insert(&grown, old.slots[i]);
    const signal_mask saved = signals_block();
    table->slots = grown.slots;
    table->mask = grown.mask;
    signals_restore(saved);
    arena_discard(old.slots, had * sizeof *old.slots);
    return true;
}

static struct cprof_context *add_node(struct context_table *table, struct cprof_context fields)
{
    struct cprof_context *node = chain_reserve(&table->items, &table->arena, &fields.self);
    if (node) {
        *node = fields;
        list_commit(&table->items.list);
    }
    return node;
}

/* The node of this function on the path to `node`, within this lane; or NULL. */
static struct cprof_context *find_on_path(const struct context_table *table,
                                          struct cprof_context *node, uint32_t function)
{
    while (node && node->self != table->base && node->function != function)
        node = (struct cprof_context *)(uintptr_t)store_item(node->parent);
    return node && node->self != table->base ? node : NULL;
}

/* Most of a program's contexts are met once, as it starts, so a newer one has the better claim to
 * its home. */
static void insert_at_home(struct context_table *table, struct context_slot added, uintptr_t callee)
{
    struct context_slot *home = context_slot_at(table, context_home(added.parent, callee));
    if (home->parent) {
        insert(table, *home);
        /* A handler may jump away, so meanwhile the slot must be neither empty nor a match. */
        publish(&home->parent, &table->mask);
    }
    publish(&home->node, added.node);
    publish(&home->parent, added.parent);
}

/* NULL if there is no room. */
static struct cprof_context *place(struct context_table *table, struct cprof_context *parent,
                                   const struct cprof_arc *arc)
{
    /* Only a function that is active can be on the path, and then the arc is a copy. */
    struct cprof_context *node =
        arc_is_copy(arc) ? find_on_path(table, parent, arc->function) : NULL;
    if (!reserve_slot(table) || (!node && !stack_budget_take(sizeof *node)))
        return NULL;
    if (!node)
        node = add_node(table, (struct cprof_context){.function = arc->function,
                                                      .parent = parent->self,
                                                      .arc = arc->self});
    if (node) {
        table->used++;
        insert_at_home(table, (struct context_slot){&parent->calls, node}, arc->callee);
    }
    return node;
}

static struct cprof_context *node_of(const uint64_t *counter)
{
    return (struct cprof_context *)((uintptr_t)counter & ~(uintptr_t)CONTEXT_UNPLACED);
}

uint64_t *context_enter(struct context_table *table, const struct frame *caller,
                        const struct frame *interrupted, const struct cprof_arc *arc)
{
    if (!table->root && !(table->root = add_node(table, (struct cprof_context){0})))
        return NULL;
    const struct frame *above = caller ? caller : interrupted;
    const uint64_t *parent = above ? above->context : &table->root->calls;
    struct cprof_context *parent_node = node_of(parent);
    if (!caller)
        table->base = parent_node->self;
    uint64_t *counter = context_find(table, parent, arc);
    if (!counter && parent == &parent_node->calls) {
        struct cprof_context *node = place(table, parent_node, arc);
        counter = node ? &node->calls : NULL;
        table->is_full = !node;
    }
    if (counter && counter != &parent_node->unplaced)
        return counter;
    /* A lane counts only in its own nodes. */
    return caller ? &parent_node->unplaced : &table->root->unplaced;
}

void contexts_catch_up(struct context_table *table, uint64_t arcs_calls)
{
    uint64_t calls = 0;
    struct chain_walk walk = chain_walk(&table->items);
    for (const struct cprof_context *node; (node = chain_next(&walk));)
        calls += node->calls + node->unplaced;
    if (table->pending)
        store_relaxed(table->pending, *table->pending + arcs_calls - calls);
}
