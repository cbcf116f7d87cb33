/* fast_path.h: what the x86-64 hooks share. Each macro does what a function in count/ does. */
#pragma once
#include "arch/assembly.h"
#include "hooks/layout.h"
/* clang-format off */
#ifdef __ASSEMBLER__

/* Sets \lane to this thread's lane. */
.macro load_lane offset, lane, unattached
    mov stub_page + \offset(%rip), \lane
    test \lane, \lane
    jz \unattached
    mov %fs:(\lane), \lane
.endm

/* Sets \arc to the head of the chain for \pc and \site (arc_bucket). */
.macro load_bucket lane, pc, site, arc
    imul $SITE_HASH_FACTOR, \site, \arc
    add \pc, \arc
    and LANE_ARC_MASK(\lane), \arc
    add LANE_ARC_BUCKETS(\lane), \arc
    mov (\arc), \arc
.endm

/* Counts a call and pushes its frame (stack_push), given its arc's activity. Frees the lane. */
.macro count_and_push lane, arc, activity, frame, check, position
    mov \arc, FRAME_ARC(\frame)
    mov \check, FRAME_CHECK(\frame)
    mov \position, FRAME_POSITION(\frame)
    mov \frame, LANE_TOP(\lane)
    mov \arc, (\activity)
    mov LANE_CLOCK(\lane), \check
    mov LANE_STEP(\lane), \activity
    add \check, ARC_SEQS(\arc)
    add \activity, ARC_CALLS(\arc)
    sub \activity, LANE_CLOCK(\lane)
    movq $0, LANE_BUSY(\lane)
.endm

/* The callee is active through the arc \outer: moves \arc to its INNER or REPEAT twin (arc_variant). */
.macro choose_variant arc, activity, outer, outer32, missing, chosen
    mov ARC_CALLER(\outer), \outer32
    cmp \outer32, ARC_CALLER(\arc)
    mov ARC_RECURSIVE(\arc), \arc
    je 1f
    test \arc, \arc
    jz \missing
    mov ARC_RECURSIVE(\arc), \outer
    test \outer, \outer
    jz \missing
    mov ARC_ACTIVITY(\outer), \activity
    mov (\activity), \activity
    cmpq $0, ARC_SEQS(\activity)
    cmovns \outer, \arc
1:  test \arc, \arc
    jz \missing
    mov ARC_ACTIVITY(\arc), \activity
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
