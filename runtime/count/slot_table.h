/* slot_table.h: the table in which the fast paths count.
 *
 * A call finds its key and its counters in one cache line, at an address that needs no other load
 * to come first. The slow path counts in the arc itself, and gives it a slot for later calls. Slots
 * never move: a crowded table is left in the file as it is, and a larger one starts empty. */
#pragma once
#include "count/arcs.h"

static inline uint64_t slot_hash(uintptr_t pc, uintptr_t site)
{
    return arc_hash(pc, site) * (sizeof(struct cprof_slot) / sizeof(uintptr_t));
}

/* All that the hooks compare: the arc, its caller and the caller's distance, mixed into 64 bits.
 * `position` is the new frame's. Each kind of hook scrambles the half that it has a register for.
 */
static inline uint64_t slot_plain_key(uint64_t hash, uint16_t arc_flags, uintptr_t callee,
                                      const struct frame *caller, uintptr_t position)
{
    const uint64_t step = caller->fingerprint - frame_fingerprint(0, position);
    if (arc_flags & CPROF_ARC_PG)
        return hash - step * KEY_FACTOR;
    /* clang merges the hooks of functions that are inlined in different branches. */
    return (arc_flags & ARC_RECORD ? ~hash : hash) * KEY_FACTOR + callee * CALLEE_FACTOR + step;
}

/* Arcs that need more work fail the first comparison, which spares the others a test. */
static inline uint64_t slot_key(const struct cprof_arc *arc, uint64_t plain_key)
{
    return arc->flags & ARC_MAY_RECURSE ? ~plain_key : plain_key;
}

/* For a call under -pg that comes through code without hooks. */
static inline uint64_t slot_callback_key(uint64_t plain_key)
{
    return -plain_key;
}

/* Lets the hooks count the arc's calls that have this key. */
void slot_table_admit(struct lane *lane, struct cprof_arc *arc, uint64_t key);

/* Sends the arc's next call the slow way. */
void slot_table_dismiss(const struct lane *lane, const struct cprof_arc *arc);
/* The same for every arc. Any thread may do it for another. */
void slot_table_dismiss_all(const struct lane *lane);

/* Opens the table to the hooks, unless they must first take the slow path. */
void slot_table_offer(const struct lane *lane);

/* The arc's own tally or one of its slots', if that is open; else NULL. */
const struct cprof_tally *slot_table_find_open(const struct lane *lane,
                                               const struct cprof_arc *arc);

/* These two take time in proportion to the lane's arcs. The first gives the calls that have moved
 * its clock, or were about to. */
uint64_t slot_table_total_calls(const struct lane *lane);
void slot_table_close_all(const struct lane *lane);
