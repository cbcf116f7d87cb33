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
SAME_OFFSET(fast_state, lane, STATE_LANE);
SAME_OFFSET(lane, sites.mask, LANE_SITE_MASK);
SAME_OFFSET(lane, sites.buckets, LANE_SITE_BUCKETS);
SAME_OFFSET(lane, stack.top, LANE_TOP);
SAME_OFFSET(frame, tally, FRAME_TALLY);
SAME_OFFSET(frame, fingerprint, FRAME_FINGERPRINT);
SAME_OFFSET(frame, position, FRAME_POSITION);
SAME_OFFSET(cprof_tally, arc, TALLY_ARC);
SAME_OFFSET(cprof_tally, calls, TALLY_CALLS);
SAME_OFFSET(cprof_tally, seqs, TALLY_SEQS);
SAME_OFFSET(cprof_slot, runtime_key, SLOT_KEY);
SAME_OFFSET(cprof_arc, tally, 0);
SAME_OFFSET(cprof_arc, runtime_activity, ARC_ACTIVITY);
SAME_OFFSET(cprof_arc, site, ARC_SITE);
SAME_OFFSET(cprof_arc, runtime_recursive, ARC_RECURSIVE);
SAME_OFFSET(cprof_arc, caller, ARC_CALLER);
SAME_OFFSET(site_entry, site, SITE_ENTRY_SITE);
SAME_OFFSET(site_entry, count, SITE_ENTRY_COUNT);
SAME_OFFSET(site_entry, next, SITE_ENTRY_NEXT);
SAME_OFFSET(hook_link, state, LINK_STATE);
SAME_OFFSET(hook_link, instrument, LINK_INSTRUMENT);
SAME_OFFSET(hook_link, instrument_paused, LINK_INSTRUMENT_PAUSED);
SAME_OFFSET(hook_link, pg, LINK_PG);
SAME_OFFSET(hook_link, pg_paused, LINK_PG_PAUSED);
SAME_OFFSET(hook_link, lean, LINK_LEAN);
SAME_OFFSET(hook_link, step, LINK_STEP);
_Static_assert(sizeof(struct cprof_slot) == SLOT_SIZE, "SLOT_SIZE");
_Static_assert(sizeof(struct frame) == FRAME_SIZE, "FRAME_SIZE");
