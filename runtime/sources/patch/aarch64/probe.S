/* probe.S: what a probe calls on aarch64. The probe's key is in w16, and the counted function's
 * return address, the site, is on top of the stack. Only x16, x17 and the flags are changed. */
#include "arch/aarch64/registers.h"
#include "sources/patch/directory.h"

/* With the site in x17. */
.macro count
    stp x0, x1, [sp, -32]!
    .cfi_adjust_cfa_offset 32
    stp x2, x3, [sp, 16]
    adrp x0, :gottprel:this_directory
    ldr x0, [x0, :gottprel_lo12:this_directory]
    mrs x1, tpidr_el0
    ldr x0, [x1, x0]
    lsr x2, x17, 2
1:  ldr x1, [x0, DIRECTORY_MASK]
    and x2, x2, x1
    ldr x1, [x0, DIRECTORY_SLOTS]
    cbz x1, 5f
    ldr x1, [x1, x2, lsl 3]
    cbz x1, 5f
    ldr x3, [x1, CALL_SITE]
    cmp x3, x17
    ldr w3, [x1, CALL_KEY]
    ccmp w3, w16, 0, eq
    b.eq 2f
    mov w3, KEY_FACTOR & 0xffff
    movk w3, KEY_FACTOR >> 16, lsl 16
    mul w3, w16, w3
    orr w3, w3, 1
    add x2, x2, x3
    b 1b
2:  add x0, x1, CALL_CALLS
3:  ldxr x2, [x0]
    add x2, x2, 1
    stxr w3, x2, [x0]
    cbnz w3, 3b
    tst x2, WARM_MASK
    b.eq 6f
4:  ldp x2, x3, [sp, 16]
    .cfi_remember_state
    ldp x0, x1, [sp], 32
    .cfi_adjust_cfa_offset -32
    ret
    .cfi_restore_state
5:  adrp x0, recording_paused
    ldrb w0, [x0, :lo12:recording_paused]
    cbnz w0, 4b
    mov x1, x17
    adrp x3, probe_missed
    add x3, x3, :lo12:probe_missed
    b call_saving_the_rest
6:  adrp x3, probe_warmed
    add x3, x3, :lo12:probe_warmed
    b call_saving_the_rest
.endm

function probe_by_return_address
    ldr x17, [sp]
    count
end probe_by_return_address

function probe_all_together
    mov x17, 0
    count
end probe_all_together

.macro move_the_rest move
    \move x4, x5, [sp, 16]
    \move x6, x7, [sp, 32]
    \move x8, x9, [sp, 48]
    \move x10, x11, [sp, 64]
    \move x12, x13, [sp, 80]
    \move x14, x15, [sp, 96]
    \move x18, x19, [sp, 112]
.endm

/* Calls the C function in x3, and finishes `count`. */
function call_saving_the_rest
    .cfi_adjust_cfa_offset 32
    mov x0, x30
    mov w2, w16
    hint 25 /* paciasp */
    .cfi_negate_ra_state
    stp x29, x30, [sp, -128]!
    .cfi_adjust_cfa_offset 128
    .cfi_rel_offset x29, 0
    .cfi_rel_offset x30, 8
    mov x29, sp
    move_the_rest stp
    blr x3
    move_the_rest ldp
    ldp x29, x30, [sp], 128
    .cfi_adjust_cfa_offset -128
    .cfi_restore x29
    .cfi_restore x30
    hint 29 /* autiasp */
    .cfi_negate_ra_state
    ldp x2, x3, [sp, 16]
    ldp x0, x1, [sp], 32
    .cfi_adjust_cfa_offset -32
    ret
end call_saving_the_rest
