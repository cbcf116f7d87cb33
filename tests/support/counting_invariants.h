/* counting_invariants.h: what must hold of a lane between any two hooks. */
#pragma once
#include "support/counting_host.h"

/* Frames go down the machine stack, each called by the one below. A frame has a copy exactly if its
 * function is active below it, and one that may recurse knows its outermost call. */
static inline size_t check_frames(const struct host_lane *lane)
{
    size_t open = 0;
    for (struct frame *frame = stack_top(&lane->stack); frame; frame = frame_below(frame)) {
        const struct cprof_arc *arc = frame_arc(frame);
        struct frame *below = frame_below(frame);
        CHECK_EQUAL(arc->caller, arcs_name_of(&lane->arcs, below));
        CHECK(!below || frame_position(below) > frame_position(frame));
        bool function_active = false, pair_active = false;
        for (; below && !pair_active; below = frame_below(below)) {
            const bool same = frame_arc(below)->function == arc->function;
            function_active |= same;
            pair_active = same && frame_arc(below)->caller == arc->caller;
        }
        CHECK_EQUAL(arc_is_copy(arc), function_active);
        CHECK_EQUAL(!arc_keeps_seqs(arc), pair_active);
        CHECK(pair_active || arc_is_open(arc));
        const struct function_state *function = &lane->arcs.graph.functions.items[arc->function];
        CHECK(function_active || !function->may_recurse || function->latest == arc);
        open += !pair_active;
    }
    return open;
}

/* Only arcs with frames are open, the calls add up to the clock, arcs lead downwards, and each
 * loaded one is found. */
static inline void check_arcs(const struct host_lane *lane, size_t open_frames)
{
    const struct function_state *functions = lane->arcs.graph.functions.items;
    size_t open = 0;
    struct chain_walk walk = chain_walk(&lane->arcs.graph.arcs);
    for (const struct cprof_arc *arc; (arc = chain_next(&walk));) {
        open += arc_keeps_seqs(arc) && arc_is_open(arc);
        const struct function_state *caller = &functions[arc->caller_function];
        const struct function_state *callee = &functions[arc->function];
        CHECK(!arc->caller_function || caller->height > callee->height ||
              (caller->height == callee->height && caller->may_recurse && callee->may_recurse));
        CHECK_EQUAL(store_item(arc->self) != arc, arc_is_copy(arc));
        const struct arc_key key = {arc->pc, arc->site, arc->callee, arc->caller, arc->flags};
        const struct slot *slot = slot_find(&lane->arcs.graph.slots, &key);
        if (arc->callee < HOST_LIBRARY)
            CHECK(slot && slot_arc(slot) == store_item(arc->self));
    }
    CHECK_EQUAL(open, open_frames);
    CHECK_EQUAL(arcs_total_calls(&lane->arcs), -1 - stack_clock(&lane->stack));
}

/* Some slots are empty, and no hook skips the check for a function that may recurse. */
static inline void check_slots(const struct host_lane *lane)
{
    const struct slot_table *table = &lane->arcs.graph.slots;
    size_t used = 0;
    for (const struct slot *slot = table->slots; slot < table->slots + table->capacity; slot++) {
        used += slot->target != 0;
        if (slot->key && slot_kind(slot) == SLOT_PLAIN)
            CHECK(!lane->arcs.graph.functions.items[slot_arc(slot)->function].may_recurse);
    }
    CHECK_EQUAL(used, table->used);
    CHECK(!table->capacity || (used < table->capacity && !table->slots->key));
}

/* Every call is in one node, and no path has a function twice. */
static inline void check_contexts(const struct host_lane *lane)
{
    uint64_t calls = 0;
    struct chain_walk walk = chain_walk(&lane->contexts.items);
    for (const struct cprof_context *node; (node = chain_next(&walk));) {
        calls += node->calls + node->unplaced;
        for (const struct cprof_context *above = node; (above = store_item(above->parent));)
            CHECK(above->function != node->function);
    }
    CHECK_EQUAL(calls, lane->calls);
}

static inline void check_invariants(const struct host_lane *lane)
{
    check_arcs(lane, check_frames(lane));
    check_slots(lane);
    check_contexts(lane);
}
