/* fast_path.h: what the x86-64 hooks share. Each macro does what a function in count/ does. */
#pragma once
#include "arch/x86_64/registers.h"
#include "stack/hook_layout.h"
/* clang-format off */
#ifdef __ASSEMBLER__

/* A member of the thread's struct fast_state, given its offset from the thread pointer. */
#define STATE(member, offset) %fs:STATE_##member(offset)

.macro load_offset link_member, offset, unattached
    mov stub_page + \link_member(%rip), \offset
    test \offset, \offset
    jz \unattached
.endm

/* Holds the lane, which was free. A handler may have changed the top since that was read. */
.macro hold offset, spare, spare32
    mov %rsp, \spare
    shr $HOLDER_SHIFT, \spare
    or $HOLDER_MARK, \spare32
    mov \spare32, STATE(HOLDER, \offset)
.endm

/* lane_top, once the lane is held. */
.macro reload_top offset, top, top16
    mov STATE(LANE, \offset), \top
    mov LANE_TOP(\top), \top
    mov STATE(TOP, \offset), \top16
.endm

/* Turns slot_hash into its first slot. The mask is read first, as a handler may grow the table
 * under a lean hook. */
.macro find_slot offset, hash
    and STATE(SLOT_MASK, \offset), \hash
    add STATE(SLOTS, \offset), \hash
.endm

/* Goes to \compare with the next slot, unless this one is empty or searches have been too long. The
 * very first is always empty, and ends the search only while the table is closed. */
.macro next_slot offset, slot, compare
    cmpq $0, TALLY_ARC(\slot)
    je 2f
1:  add $SLOT_SIZE, \slot
    decq STATE(PROBE_BUDGET, \offset)
    jns \compare
    jmp 3f
2:  cmp STATE(SLOTS, \offset), \slot
    jne 3f
    cmpq $0, STATE(SLOT_MASK, \offset)
    jne 1b
3:
.endm

/* Fills a frame, opens its tally, counts the call unless \step is 0, and frees the lane. */
.macro push_and_count offset, tally, frame, fingerprint, position, step
    mov \tally, FRAME_TALLY(\frame)
    mov \fingerprint, FRAME_FINGERPRINT(\frame)
    mov \position, FRAME_POSITION(\frame)
    mov STATE(CLOCK, \offset), \fingerprint
    add \fingerprint, TALLY_SEQS(\tally)
.if \step
    incq TALLY_CALLS(\tally)
    decq STATE(CLOCK, \offset) /* In one instruction, since a handler's calls move it too. */
.endif
    mov \frame, STATE(TOP, \offset)
.endm

/* For a callee that may recurse (arc_variant). Goes to \active, with the tally by which it is, if so. */
.macro claim_function tally, activity, outer, active
    mov TALLY_ARC(\tally), \activity
    mov ARC_ACTIVITY(\activity), \activity
    mov (\activity), \outer
    cmpq $0, TALLY_SEQS(\outer)
    js \active
    mov \tally, (\activity)
.endm

/* Then this moves \tally to that of its arc's REPEAT or INNER twin. */
.macro choose_twin tally, spare, outer, outer32, missing, chosen
    mov TALLY_ARC(\outer), \outer
    mov TALLY_ARC(\tally), \tally
    mov ARC_CALLER(\outer), \outer32
    cmp \outer32, ARC_CALLER(\tally)
    mov ARC_RECURSIVE(\tally), \tally
    jne 1f
    test \tally, \tally
    jnz \chosen
1:  test \tally, \tally
    jz \missing
    mov ARC_RECURSIVE(\tally), \outer
    test \outer, \outer
    jz \missing
    mov ARC_ACTIVITY(\outer), \spare
    mov (\spare), \spare
    cmpq $0, TALLY_SEQS(\spare)
    js \chosen
    mov \outer, \tally
    mov ARC_ACTIVITY(\tally), \spare
    mov \tally, (\spare)
    jmp \chosen
.endm
#endif
