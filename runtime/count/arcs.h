/* arcs.h: a lane's arcs. Each is an item of the file, and counts the calls from one place to one
 * function. The rest is private: the slots that find them, and what is known about recursion. */
#pragma once
#include "count/heights.h"

/* Zero is an empty table, once `graph.arcs.list` is set. */
struct arc_table {
    struct call_graph graph;
    struct index pairs;
    struct arena arena;
};

/* The slot of the arc with this key, which is made if it is new. NULL without memory. `caller` is
 * the top frame, or NULL if there is none. */
struct slot *arc_slot(struct arc_table *table, const struct arc_key *key, struct frame *caller);

/* What the arcs that the frame's function calls give as their `caller`. 0 if it is NULL. */
static inline cprof_ref arcs_name_of(const struct arc_table *table, const struct frame *frame)
{
    return frame ? table->graph.functions.items[frame_arc(frame)->function].first_arc : 0;
}

/* The arc or copy that a call made now must open. NULL without memory. */
struct cprof_arc *arc_to_enter(struct arc_table *table, struct slot *slot);

/* Lets the fast paths count the calls that have this key. */
void arc_admit(struct arc_table *table, struct slot *slot, uint64_t key, bool is_callback);

/* For a call that used up the probe budget, and so is likely to be a common one: makes it cheaper
 * if that can be done. `seq` is the thread's call number. */
struct slot *arcs_tune(struct arc_table *table, struct slot *slot, uint64_t seq);

/* Tells the fast paths where the tables are now, and opens them. */
void arcs_offer(const struct arc_table *table, struct fast_state *fast);

/* These two take time in proportion to the number of arcs. The first gives the calls that have
 * moved the lane's clock, or were about to. */
uint64_t arcs_total_calls(const struct arc_table *table);
void arcs_close_all(const struct arc_table *table, int64_t clock);
