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
#define STATE_STACK 40
#define STATE_FUNCTIONS 48
#define STATE_SITES 56
#define STATE_CONTEXTS 64

#define STACK_TOP 0

#define SITES_MASK 0
#define SITES_BUCKETS 8

#define FRAME_ARC 0
#define FRAME_FINGERPRINT 8
#define FRAME_POSITION 16
#define FRAME_CONTEXT 24
#define FRAME_SIZE 32

#define SLOT_KEY 0
#define SLOT_TARGET 8
#define SLOT_SIZE 16
#define SLOT_KIND_MASK 3
#define KIND_CHECKED 1
#define KIND_RECURSIVE 2
#define KIND_CALLBACK 3

#define ARC_CALLS 0
#define ARC_SEQS 8
#define ARC_FUNCTION 16
#define ARC_CALLER 24
#define ARC_SITE 48

#define FUNCTION_LATEST 0
#define FUNCTION_SHIFT 4 /* Of a number, to give a byte offset. */

#define COPIES_OUTER 0
#define COPIES_INNER 8
#define COPIES_REPEAT 16
#define COPIES_PAIR 24

#define CONTEXTS_MASK 0
#define CONTEXTS_SLOTS 8
#define CONTEXTS_PENDING 16
#define CONTEXTS_IS_FULL 24
#define CONTEXT_SLOT_PARENT 0
#define CONTEXT_SLOT_NODE 8
#define CONTEXT_SLOT_SIZE 16
#define CONTEXT_UNPLACED 8 /* Also a bit, since a node is aligned to its size. */
#define CONTEXT_FUNCTION 16

#define SITE_ENTRY_SITE 0
#define SITE_ENTRY_COUNT 8
#define SITE_ENTRY_NEXT 16

#define LINK_STATE 88
#define LINK_INSTRUMENT 96
#define LINK_PG 128
#define LINK_LEAN 160
#define LINK_STEP 168
#define LINK_KEY_FACTOR 176
#define LINK_EXIT 184

/* An entry hook has a path for each combination of these, so that none need ask on every call. */
#define PATH_CONTEXTS 1
#define PATH_PAUSED 2
#define PATH_COUNT 4

/* See count/slot_table.h and frame_fingerprint. */
#define SITE_SHIFT 28
#define CALLEE_SHIFT 3
#define POSITION_SHIFT 30
#define SCATTER_FACTOR 0x61c88647
#define SCATTER_SHIFT 28
