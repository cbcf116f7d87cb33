/* layout_check.c: stops the build if a structure is not as the hooks in assembly expect. */
#include "count/lane.h"
#include "hooks/core.h"

#define SAME_OFFSET(type, member, offset)                                                          \
    _Static_assert(offsetof(struct type, member) == (offset), #offset)
SAME_OFFSET(lane_words, top, WORDS_TOP);
SAME_OFFSET(lane_words, holder, WORDS_HOLDER);
SAME_OFFSET(lane_words, clock, WORDS_CLOCK);
SAME_OFFSET(lane_words, slot_mask, WORDS_SLOT_MASK);
SAME_OFFSET(lane_words, slots, WORDS_SLOTS);
SAME_OFFSET(lane_words, detours, WORDS_DETOURS);
SAME_OFFSET(lane_words, lane, WORDS_LANE);
SAME_OFFSET(lane, step, LANE_STEP);
SAME_OFFSET(lane, block_mask, LANE_BLOCK_MASK);
SAME_OFFSET(lane, block_buckets, LANE_BLOCK_BUCKETS);
SAME_OFFSET(lane, top, LANE_TOP);
SAME_OFFSET(frame, tally, FRAME_TALLY);
SAME_OFFSET(frame, check, FRAME_CHECK);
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
SAME_OFFSET(block_entry, pc, BLOCK_ENTRY_PC);
SAME_OFFSET(block_entry, count, BLOCK_ENTRY_COUNT);
SAME_OFFSET(block_entry, next, BLOCK_ENTRY_NEXT);
SAME_OFFSET(hook_link, words, LINK_WORDS);
SAME_OFFSET(hook_link, instrument, LINK_INSTRUMENT);
SAME_OFFSET(hook_link, instrument_paused, LINK_INSTRUMENT_PAUSED);
SAME_OFFSET(hook_link, pg, LINK_PG);
SAME_OFFSET(hook_link, pg_paused, LINK_PG_PAUSED);
SAME_OFFSET(hook_link, lean, LINK_LEAN);
SAME_OFFSET(hook_link, step, LINK_STEP);
_Static_assert(sizeof(struct cprof_slot) == SLOT_SIZE, "SLOT_SIZE");
_Static_assert(sizeof(struct frame) == FRAME_SIZE, "FRAME_SIZE");
