/* registers.h: saving what may hold a function's arguments, on x86-64. */
#pragma once
#include "arch/assembly.h"
/* clang-format off */
#ifdef __ASSEMBLER__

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
