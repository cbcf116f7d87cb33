/* assembly.h: for the .S files. */
#pragma once
/* clang-format off */
#ifdef __ASSEMBLER__

.macro function name
    .p2align 6
    .globl \name
    .hidden \name
    .type \name, %function
\name:
    .cfi_startproc
.endm

/* As HOOK in hooks/stub.h. */
.macro hook_symbol name
#ifdef HOOKS_EXPORTED
    .globl \name
#else
    .weak \name
    .hidden \name
#endif
    .type \name, %function
.endm

.macro hook name
    .p2align 6
    hook_symbol \name
\name:
    .cfi_startproc
.endm

.macro end name
    .cfi_endproc
    .size \name, . - \name
.endm

    .section .note.GNU-stack, "", %progbits
    .text
#endif
