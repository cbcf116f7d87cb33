/* assembly.h: for the .S files. */
#pragma once
/* clang-format off */
#ifdef __ASSEMBLER__

/* Under IBT or BTI an indirect branch may land only on this instruction. Every entry point has
 * one: even a hook is called through the GOT or the PLT. */
.macro landing_pad
#ifdef __x86_64__
    endbr64
#else
    hint 34 /* bti c */
#endif
.endm

.macro function name
    .p2align 6
    .globl \name
    .hidden \name
    .type \name, %function
\name:
    .cfi_startproc
    landing_pad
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
    landing_pad
.endm

.macro end name
    .cfi_endproc
    .size \name, . - \name
.endm

/* The linker marks a program as fit for these protections only if every object has this note. */
#ifdef __x86_64__
#define FEATURE_PROPERTY 0xc0000002 /* GNU_PROPERTY_X86_FEATURE_1_AND */
#define FEATURES 3                  /* IBT, shadow stack */
#else
#define FEATURE_PROPERTY 0xc0000000 /* GNU_PROPERTY_AARCH64_FEATURE_1_AND */
#define FEATURES 7                  /* BTI, PAC, guarded control stack */
#endif
    .section .note.gnu.property, "a"
    .p2align 3
    .long 4, 16, 5 /* The sizes of the name and the body; NT_GNU_PROPERTY_TYPE_0. */
    .asciz "GNU"
    .long FEATURE_PROPERTY, 4, FEATURES, 0

    .section .note.GNU-stack, "", %progbits
    .text
#endif
