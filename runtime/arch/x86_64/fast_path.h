/* fast_path.h: what the x86-64 hooks share. Each macro does what a function in count/ does. */
#pragma once
#include "arch/assembly.h"
#include "hooks/layout.h"
/* clang-format off */
#ifdef __ASSEMBLER__

/* A member of the lane, whose register has LANE_FREE added. */
#define LANE(member, lane) (LANE_##member - LANE_FREE)(lane)

.macro load_offset link_member, offset, unattached
    mov stub_page + \link_member(%rip), \offset
    test \offset, \offset
    jz \unattached
.endm

/* Loads this thread's first lane into r11, if it is free. */
.macro load_lane offset, busy
    mov %fs:(\offset), %r11
    test $LANE_FREE, %r11b
    jz \busy
.endm

/* Sets \hash to arc_hash, and \arc to the head of its chain. */
.macro load_bucket pc, site, hash, arc
    imul $HASH_FACTOR, \site, \hash
    add \pc, \hash
    mov LANE(ARC_MASK, %r11), \arc
    and \hash, \arc
    add LANE(ARC_BUCKETS, %r11), \arc
    mov (\arc), \arc
.endm

/* Pushes a frame, opens its arc and counts the call (stack_push). */
.macro push_and_count arc, frame, check, position
    mov \arc, FRAME_ARC(\frame)
    mov \check, FRAME_CHECK(\frame)
    mov \position, FRAME_POSITION(\frame)
    mov \frame, LANE(TOP, %r11)
    mov LANE(CLOCK, %r11), \check
    mov LANE(STEP, %r11), \frame
    add \check, ARC_SEQS(\arc)
    add \frame, ARC_CALLS(\arc)
    sub \frame, LANE(CLOCK, %r11) /* In one instruction, since a handler's calls move it too. */
.endm

/* For a callee that may recurse (arc_variant). Goes to \active, with the arc by which it is, if so. */
.macro claim_function arc, activity, outer, active
    mov ARC_ACTIVITY(\arc), \activity
    mov (\activity), \outer
    cmpq $0, ARC_SEQS(\outer)
    js \active
    mov \arc, (\activity)
.endm

/* Then this moves \arc to its REPEAT or INNER twin. */
.macro choose_twin arc, spare, outer, outer32, missing, chosen
    mov ARC_CALLER(\outer), \outer32
    cmp \outer32, ARC_CALLER(\arc)
    mov ARC_RECURSIVE(\arc), \arc
    jne 1f
    test \arc, \arc
    jnz \chosen
1:  test \arc, \arc
    jz \missing
    mov ARC_RECURSIVE(\arc), \outer
    test \outer, \outer
    jz \missing
    mov ARC_ACTIVITY(\outer), \spare
    mov (\spare), \spare
    cmpq $0, ARC_SEQS(\spare)
    js \chosen
    mov \outer, \arc
    mov ARC_ACTIVITY(\arc), \spare
    mov \arc, (\spare)
    jmp \chosen
.endm

.macro save register
    push \register
    .cfi_adjust_cfa_offset 8
.endm

.macro restore register
    pop \register
    .cfi_adjust_cfa_offset -8
.endm

/* Starts a frame that aligns the stack, whatever it was. The return address is at 8(%rbp). */
.macro enter_aligned
    save %rbp
    .cfi_rel_offset %rbp, 0
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    and $-16, %rsp
.endm

.macro leave_aligned
    leave
    .cfi_def_cfa %rsp, 8
    .cfi_restore %rbp
.endm

/* Every general register that may hold an argument: rax counts vectors, r10 is the static chain. */
.macro push_arguments
    .irp register, rdi, rsi, rdx, rcx, r8, r9, rax, r10
    push %\register
    .endr
.endm

.macro pop_arguments
    .irp register, r10, rax, r9, r8, rcx, rdx, rsi, rdi
    pop %\register
    .endr
.endm
#endif
