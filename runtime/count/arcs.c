#include "count/arcs.h"

#include "count/hooks_seen.h"
#include "modules/modules.h"

static struct function_state *callee_of(const struct arc_table *table, const struct cprof_arc *arc)
{
    return &table->graph.functions.items[arc->function];
}

static struct cprof_arc *add_arc(struct arc_table *table, struct cprof_arc fields,
                                 struct frame *caller)
{
    if (hook_keeps_stack(fields.flags)) {
        fields.function = function_number(&table->graph.functions, &table->arena, fields.callee,
                                          fields.callee_module);
        if (!fields.function)
            return NULL;
        __builtin_prefetch(callee_of(table, &fields)->latest); /* For arc_to_enter. */
        fields.caller_function = caller ? frame_arc(caller)->function : 0;
    }
    cprof_ref self;
    struct cprof_arc *arc = chain_reserve(&table->graph.arcs, &table->arena, &self);
    if (!arc)
        return NULL;
    note_hooks_seen(hook_kind(fields.flags));
    *arc = fields;
    arc->self = self;
    table->graph.arc_count++;
    /* Before anything refers to it, in case a handler jumps away from here. */
    list_commit(&table->graph.arcs.list);
    if (arc->function) {
        heights_add_arc(&table->graph, arc, caller);
        if (!callee_of(table, arc)->first_arc)
            callee_of(table, arc)->first_arc = arc->self;
    }
    return arc;
}

struct slot *arc_slot(struct arc_table *table, const struct arc_key *key, struct frame *caller)
{
    struct slot *slot = slot_find(&table->graph.slots, key);
    if (slot || !slot_table_reserve(&table->graph.slots, &table->arena))
        return slot;
    const cprof_module_id site_module =
        module_at_guessing(key->site - 1, caller ? frame_arc(caller)->pc_module : 0);
    const cprof_module_id pc_module = module_at_guessing(key->pc, site_module);
    const struct cprof_arc fields = {
        .pc = key->pc,
        .site = key->site,
        .callee = key->callee,
        .caller = key->caller,
        .flags = key->flags,
        .pc_module = pc_module,
        .site_module = site_module,
        .callee_module =
            hook_names_callee(key->flags) ? module_at_guessing(key->callee, pc_module) : pc_module};
    uintptr_t target = slot_dormant_target(&table->graph.slots, &fields);
    target = target ? target : (uintptr_t)add_arc(table, fields, caller);
    return target ? slot_add(&table->graph.slots, &table->arena, target) : NULL;
}

/* NULL without memory. */
static struct copies *copies_for(struct arc_table *table, struct slot *slot)
{
    if (slot_copies(slot))
        return slot_copies(slot);
    struct copies *copies = copies_new(slot_arc(slot), &table->pairs, &table->arena);
    if (copies)
        publish(&slot->target, (uintptr_t)copies + SLOT_RECURSIVE);
    return copies;
}

struct cprof_arc *arc_to_enter(struct arc_table *table, struct slot *slot)
{
    struct cprof_arc *arc = slot_arc(slot);
    struct function_state *callee = callee_of(table, arc);
    if (!arc_is_open(callee->latest)) {
        callee->latest = arc;
        return arc;
    }
    struct copies *copies = copies_for(table, slot);
    return copies ? copies_choose_or_add(copies, callee, &table->graph.arcs, &table->arena) : NULL;
}

void arc_admit(struct arc_table *table, struct slot *slot, uint64_t key, bool is_callback)
{
    const struct cprof_arc *arc = slot_arc(slot);
    const struct copies *copies = is_callback ? copies_for(table, slot) : slot_copies(slot);
    if (copies)
        slot_set(slot, (struct slot){key, (uintptr_t)copies +
                                              (is_callback ? SLOT_CALLBACK : SLOT_RECURSIVE)});
    else if (!is_callback)
        slot_set(slot, (struct slot){key, (uintptr_t)arc + unrecursed_kind(&table->graph, arc)});
}

struct slot *arcs_tune(struct arc_table *table, struct slot *slot, uint64_t seq)
{
    heights_measure_if_due(&table->graph, seq);
    return slot_move_home(&table->graph.slots, slot);
}

void arcs_offer(const struct arc_table *table, struct fast_state *fast)
{
    if (!table->graph.slots.capacity)
        return;
    store_relaxed(&fast->functions, table->graph.functions.items);
    store_relaxed(&fast->slots, table->graph.slots.slots);
    publish(&fast->slot_mask, (table->graph.slots.capacity - 1) * sizeof(struct slot));
}

uint64_t arcs_total_calls(const struct arc_table *table)
{
    uint64_t calls = 0;
    struct chain_walk walk = chain_walk(&table->graph.arcs);
    for (const struct cprof_arc *arc; (arc = chain_next(&walk));)
        calls += hook_keeps_stack(arc->flags) ? arc->calls : 0;
    return calls;
}

void arcs_close_all(const struct arc_table *table, int64_t clock)
{
    struct chain_walk walk = chain_walk(&table->graph.arcs);
    for (struct cprof_arc *arc; (arc = chain_next(&walk));)
        arc_close(arc, clock);
}
