/* layout.h: the numbers that the hooks in assembly are built on; count/lane.h checks them.
 *
 * The hooks are linked into programs, so these are ABI: changing one means a new HOOK_ABI and a new
 * soname, with the old library kept for programs that are already linked. */
#pragma once

#define HOOK_ABI 1

/* The thread's word of TLS is its first lane's address plus this while the lane is free. A hook at
 * work keeps its stack pointer there, so one load both finds the lane and tests it. */
#define LANE_FREE 1

#define LANE_TOP 0
#define LANE_CLOCK 8
#define LANE_STEP 16
#define LANE_ARC_MASK 24
#define LANE_ARC_BUCKETS 32
#define LANE_BLOCK_MASK 40
#define LANE_BLOCK_BUCKETS 48

#define FRAME_ARC 0
#define FRAME_CHECK 8
#define FRAME_POSITION 16
#define FRAME_SIZE 32
#define MARK_BITS 3 /* Of a position: see frame_mark. */

#define ARC_KEY 0
#define ARC_CALLS 8
#define ARC_SEQS 16
#define ARC_CALLEE 24
#define ARC_ACTIVITY 32
#define ARC_SITE 48
#define ARC_NEXT 56
#define ARC_RECURSIVE 72
#define ARC_CALLER 80

#define BLOCK_ENTRY_PC 0
#define BLOCK_ENTRY_COUNT 8
#define BLOCK_ENTRY_NEXT 16

#define HOOKS_TLS_OFFSET 0

#define LINK_TLS_OFFSET 0
#define LINK_PG_TLS_OFFSET 8
#define LINK_LEAN_TLS_OFFSET 16

#define HASH_FACTOR 0x61c88647
#define CHECK_FACTOR 0x2545f491
