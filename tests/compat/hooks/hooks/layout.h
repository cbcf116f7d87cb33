/* layout.h: the numbers that the hooks in assembly are built on; count/layout_check.c checks them.
 *
 * The hooks are linked into programs, so these are ABI. To change one, give the new hooks new
 * members of struct hook_link and leave the old members 0: older hooks then hand every call to the
 * core. */
#pragma once

/* Of struct core, struct hook_set and struct hook_call. */
#define HOOK_ABI 1

/* See struct lane_words. */
#define HOLDER_SHIFT 3
#define HOLDER_MARK 0x80000000

#define WORDS_TOP 0
#define WORDS_HOLDER 4
#define WORDS_CLOCK 8
#define WORDS_SLOT_MASK 16
#define WORDS_SLOTS 24
#define WORDS_DETOURS 32
#define WORDS_LANE 40

#define LANE_STEP 0
#define LANE_BLOCK_MASK 8
#define LANE_BLOCK_BUCKETS 16
#define LANE_TOP 24

#define FRAME_TALLY 0
#define FRAME_CHECK 8
#define FRAME_POSITION 16
#define FRAME_SIZE 32
#define MARK_BITS 3 /* Of a position: see frame_mark. */

#define TALLY_ARC 0
#define TALLY_CALLS 8
#define TALLY_SEQS 16
#define SLOT_KEY 24
#define SLOT_SIZE 32

#define ARC_ACTIVITY 32
#define ARC_SITE 48
#define ARC_RECURSIVE 72
#define ARC_CALLER 80

#define BLOCK_ENTRY_PC 0
#define BLOCK_ENTRY_COUNT 8
#define BLOCK_ENTRY_NEXT 16

#define LINK_WORDS 24
#define LINK_INSTRUMENT 32
#define LINK_INSTRUMENT_PAUSED 40
#define LINK_PG 48
#define LINK_PG_PAUSED 56
#define LINK_LEAN 64
#define LINK_STEP 72

#define SITE_FACTOR 0x11c88647
#define KEY_FACTOR 0x61c88647
#define CALLEE_FACTOR 0x2545f491
