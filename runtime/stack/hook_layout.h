/* hook_layout.h: the numbers that the hooks in assembly are built on; sources/calls/layout_check.c
 * checks them.
 *
 * The hooks are linked into programs, so these are ABI. To change one, give the new hooks new
 * members of struct hook_link and leave the old members 0: older hooks then hand every call to the
 * core. */
#pragma once

/* Of struct core, struct hook_set and struct hook_call. */
#define HOOK_ABI 1

/* See struct fast_state. */
#define HOLDER_SHIFT 3
#define HOLDER_MARK 0x80000000

#define STATE_TOP 0
#define STATE_HOLDER 4
#define STATE_CLOCK 8
#define STATE_SLOT_MASK 16
#define STATE_SLOTS 24
#define STATE_PROBE_BUDGET 32
#define STATE_LANE 40

#define LANE_TOP 0
#define LANE_SITE_MASK 160
#define LANE_SITE_BUCKETS 168

#define FRAME_TALLY 0
#define FRAME_FINGERPRINT 8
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

#define SITE_ENTRY_SITE 0
#define SITE_ENTRY_COUNT 8
#define SITE_ENTRY_NEXT 16

#define LINK_STATE 88
#define LINK_INSTRUMENT 96
#define LINK_INSTRUMENT_PAUSED 104
#define LINK_PG 112
#define LINK_PG_PAUSED 120
#define LINK_LEAN 128
#define LINK_STEP 136

#define SITE_FACTOR 0x11c88647
#define KEY_FACTOR 0x61c88647
#define CALLEE_FACTOR 0x2545f491
