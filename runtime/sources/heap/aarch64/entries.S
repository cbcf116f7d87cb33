/* entries.S: the entry points of heap/intercept.h on aarch64, where x16 and x17 are free. */
#include "arch/aarch64/registers.h"
#include "sources/heap/intercept.h"

/* The frame: its record, then struct heap_call, then the other registers. */
#define FRAME_SIZE 192

.macro move_others move
    \move x3, x4, [sp, 80]
    \move x5, x6, [sp, 96]
    \move x7, x8, [sp, 112]
    \move x9, x10, [sp, 128]
    \move x11, x12, [sp, 144]
    \move x13, x14, [sp, 160]
    \move x15, x18, [sp, 176]
.endm

function heap_entries
    .set offset, 0
    .rept INTERCEPTIONS
    mov x16, offset
    b heap_enter
    .balign ENTRY_SIZE
    landing_pad
    .set offset, offset + ENTRY_SIZE
    .endr
end heap_entries

function heap_enter
    enter_frame FRAME_SIZE
    move_others stp
    stp x0, x1, [sp, 16]
    stp x2, x0, [sp, 32]
    add x17, sp, 8
    stp x16, x17, [sp, 48]
    add x16, sp, FRAME_SIZE
    ldr x17, [sp]
    stp x16, x17, [sp, 64]
    add x0, sp, 16
    bl heap_intercept
    ldr x1, [sp, 24]
    ldp x2, x0, [sp, 32]
    move_others ldp
    leave_frame FRAME_SIZE
    ret
end heap_enter
