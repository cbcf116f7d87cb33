/* registers.h: saving what may hold a function's arguments, on aarch64. */
#pragma once
#include "arch/assembly.h"
/* clang-format off */
#ifdef __ASSEMBLER__

/* Signs x30, the return address, and saves it. */
.macro enter_frame size
    hint 25 /* paciasp */
    .cfi_negate_ra_state
    stp x29, x30, [sp, -\size]!
    .cfi_def_cfa_offset \size
    .cfi_offset x29, -\size
    .cfi_offset x30, 8 - \size
    mov x29, sp
.endm

.macro leave_frame size
    ldp x29, x30, [sp], \size
    .cfi_def_cfa_offset 0
    .cfi_restore x29
    .cfi_restore x30
    hint 29 /* autiasp */
    .cfi_negate_ra_state
.endm

/* \move is stp or ldp. Takes 80 bytes after the frame record; x18 is the static chain. */
.macro move_arguments move
    \move x0, x1, [sp, 16]
    \move x2, x3, [sp, 32]
    \move x4, x5, [sp, 48]
    \move x6, x7, [sp, 64]
    \move x8, x18, [sp, 80]
.endm
#endif
