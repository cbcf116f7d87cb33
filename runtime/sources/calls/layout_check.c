/* layout_check.c: stops the build if a structure is not as the hooks in assembly expect. */
#include "count/lane.h"
#include "sources/calls/hook_abi.h"

#define SAME_OFFSET(type, member, offset)                                                          \
    _Static_assert(offsetof(struct type, member) == (offset), #offset)
SAME_OFFSET(fast_state, top, STATE_TOP);
SAME_OFFSET(fast_state, holder, STATE_HOLDER);
SAME_OFFSET(fast_state, clock, STATE_CLOCK);
SAME_OFFSET(fast_state, slot_mask, STATE_SLOT_MASK);
SAME_OFFSET(fast_state, slots, STATE_SLOTS);
SAME_OFFSET(fast_state, probe_budget, STATE_PROBE_BUDGET);
SAME_OFFSET(fast_state, stack, STATE_STACK);
SAME_OFFSET(fast_state, functions, STATE_FUNCTIONS);
SAME_OFFSET(fast_state, sites, STATE_SITES);
SAME_OFFSET(site_table, mask, SITES_MASK);
SAME_OFFSET(site_table, buckets, SITES_BUCKETS);
SAME_OFFSET(shadow_stack, top, STACK_TOP);
SAME_OFFSET(frame, arc, FRAME_ARC);
SAME_OFFSET(frame, fingerprint, FRAME_FINGERPRINT);
SAME_OFFSET(frame, position, FRAME_POSITION);
SAME_OFFSET(frame, context, FRAME_CONTEXT);
SAME_OFFSET(fast_state, contexts, STATE_CONTEXTS);
SAME_OFFSET(context_table, mask, CONTEXTS_MASK);
SAME_OFFSET(context_table, slots, CONTEXTS_SLOTS);
SAME_OFFSET(context_table, pending, CONTEXTS_PENDING);
SAME_OFFSET(context_table, is_full, CONTEXTS_IS_FULL);
SAME_OFFSET(context_slot, parent, CONTEXT_SLOT_PARENT);
SAME_OFFSET(context_slot, node, CONTEXT_SLOT_NODE);
SAME_OFFSET(cprof_context, calls, 0);
SAME_OFFSET(cprof_context, unplaced, CONTEXT_UNPLACED);
SAME_OFFSET(cprof_context, function, CONTEXT_FUNCTION);
SAME_OFFSET(slot, key, SLOT_KEY);
SAME_OFFSET(slot, target, SLOT_TARGET);
SAME_OFFSET(cprof_arc, calls, ARC_CALLS);
SAME_OFFSET(cprof_arc, seqs, ARC_SEQS);
SAME_OFFSET(cprof_arc, function, ARC_FUNCTION);
SAME_OFFSET(cprof_arc, caller, ARC_CALLER);
SAME_OFFSET(cprof_arc, site, ARC_SITE);
SAME_OFFSET(function_state, latest, FUNCTION_LATEST);
SAME_OFFSET(copies, outer, COPIES_OUTER);
SAME_OFFSET(copies, inner, COPIES_INNER);
SAME_OFFSET(copies, repeat, COPIES_REPEAT);
SAME_OFFSET(copies, pair, COPIES_PAIR);
SAME_OFFSET(site_entry, site, SITE_ENTRY_SITE);
SAME_OFFSET(site_entry, count, SITE_ENTRY_COUNT);
SAME_OFFSET(site_entry, next, SITE_ENTRY_NEXT);
SAME_OFFSET(hook_link, state, LINK_STATE);
SAME_OFFSET(hook_link, exit, LINK_EXIT);
SAME_OFFSET(hook_link, instrument, LINK_INSTRUMENT);
SAME_OFFSET(hook_link, pg, LINK_PG);
SAME_OFFSET(hook_link, lean, LINK_LEAN);
SAME_OFFSET(hook_link, step, LINK_STEP);
SAME_OFFSET(hook_link, key_factor, LINK_KEY_FACTOR);
_Static_assert(SLOT_CHECKED == KIND_CHECKED && SLOT_RECURSIVE == KIND_RECURSIVE &&
                   SLOT_CALLBACK == KIND_CALLBACK,
               "enum slot_kind");
_Static_assert(sizeof(struct function_state) == 1 << FUNCTION_SHIFT, "FUNCTION_SHIFT");
_Static_assert(sizeof(struct context_slot) == CONTEXT_SLOT_SIZE, "CONTEXT_SLOT_SIZE");
_Static_assert(sizeof(struct slot) == SLOT_SIZE, "SLOT_SIZE");
_Static_assert(sizeof(struct frame) == FRAME_SIZE, "FRAME_SIZE");
