/* heights.h: spares most calls the question whether their callee is already active.
 *
 * A function's height is the length of the longest chain of known arcs that starts from it, or TALL
 * if one leads to a cycle. Any other function calls only lower ones, so it cannot recurse, and its
 * slots are SLOT_PLAIN. A function is taken to be TALL until the heights are measured, all at once,
 * which is put off until the calls far outnumber the arcs: a new arc pays for no search. */
#pragma once
#include "count/slot_table.h"
#include "stack/shadow_stack.h"

/* For an arc that has no twins. */
static inline enum slot_kind kind_by_height(const struct function_state *callee)
{
    return callee->height < TALL ? SLOT_PLAIN : SLOT_CHECKED;
}

/* Takes time in proportion to `count`, the number of arcs less their twins. */
void heights_measure(struct function_table *functions, const struct item_chain *arcs, size_t count,
                     struct slot_table *slots);

/* Must come before the first call by a new arc, whose caller's frame is `top`. If the arc does not
 * lead downwards, every function that might lead to it becomes TALL. */
void heights_add_arc(struct function_table *functions, const struct cprof_arc *arc,
                     struct slot_table *slots, struct frame *top);
