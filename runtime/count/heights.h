/* heights.h: spares most calls the question whether their callee is already active.
 *
 * Only a function on a cycle of the known arcs can be. Each function has a height, and every arc
 * leads downwards, or stays level between two functions that `may_recurse`. So the others are on no
 * cycle, and their slots are SLOT_PLAIN.
 *
 * At first all functions are level and may recurse. The heights are measured all at once, and only
 * when calls far outnumber arcs, so a new arc pays for no search. One that leads upwards levels all
 * that lies between its ends, until the next measurement. */
#pragma once
#include "count/slot_table.h"
#include "stack/shadow_stack.h"

/* What this file works on. */
struct call_graph {
    struct item_chain arcs;
    uint64_t arc_count; /* Without copies. */
    struct function_table functions;
    struct slot_table slots;
    bool is_measured;     /* And no function has been added or levelled since. */
    uint8_t levellings;   /* Since the last measurement. */
    uint8_t measurements; /* Up to a limit. */
    uint64_t measured_at; /* A call number. */
};

/* For an arc that has no copies. */
static inline enum slot_kind unrecursed_kind(const struct call_graph *graph,
                                             const struct cprof_arc *arc)
{
    return arc->function && graph->functions.items[arc->function].may_recurse ? SLOT_CHECKED
                                                                              : SLOT_PLAIN;
}

/* Must come before the first call by a new arc, whose caller's frame is `top`. */
void heights_add_arc(struct call_graph *graph, const struct cprof_arc *arc, struct frame *top);

/* Measures them, if there have been enough calls to pay for it. `seq` is the call number. */
void heights_measure_if_due(struct call_graph *graph, uint64_t seq);
