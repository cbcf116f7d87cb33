/* pg.S: -pg on aarch64. The function has made its frame record, at x29, which is its position. */
#include "hooks/aarch64/fast_path.h"

hook _mcount
#ifndef PORTABLE
    adrp x9, stub_page
    load_state LINK_PG, .Llean
    hold .Lslowly
    ldr w12, [x10, STATE_TOP]
    cmp w12, w11
    b.ne .Lmoved
    /* Frames below the caller's record have returned. If the caller made none, any that are left
     * match no key, and C closes them. */
    ldp x13, x14, [x29]
    ldp x12, x15, [x11, FRAME_FINGERPRINT]
    cmp x15, x13
    b.hs .Lpopped
.Lpop:
    ldr x17, [x11], -FRAME_SIZE
    ldr x15, [x17, ARC_SEQS]
    sub x15, x15, x16
    str x15, [x17, ARC_SEQS]
    ldp x12, x15, [x11, FRAME_FINGERPRINT]
    cmp x15, x13
    b.lo .Lpop
.Lpopped:
    next_frame .Lgive_up
    mix_call x15
    ldr x17, LINK(LINK_KEY_FACTOR)
    madd x12, x15, x17, x12
    sub x12, x12, x29, lsl POSITION_SHIFT
    add x13, x14, x14, lsl 1
    try_slot
    b.ne .Lnot_at_home
.Lfound:
    count_in_slot x30, .Lcallback, .Lrecursive, .Lgive_up
    /* The caller is alive if its return address is still in place, whatever its signature. */
.Lcallback:
    sub x17, x17, KIND_CALLBACK - KIND_RECURSIVE
    ldur x12, [x11, FRAME_POSITION - FRAME_SIZE]
    ldr x12, [x12, 8]
    ldur x14, [x11, FRAME_ARC - FRAME_SIZE]
    ldr x14, [x14, ARC_SITE]
    cmp w12, w14
    b.eq .Lrecursive
    b .Lgive_up
.Lnot_at_home:
    search_overflow .Lfound, .Lgive_up
    /* This call may be on another stack, and those frames alive. The clock has not moved, so opening
     * them again is exact. */
.Lgive_up:
    sub x11, x11, FRAME_SIZE
    ldr w12, [x10, STATE_TOP]
1:  cmp w12, w11
    b.eq .Lmoved
    ldr x17, [x11, FRAME_SIZE]!
    ldr x15, [x17, ARC_SEQS]
    add x15, x15, x16
    str x15, [x17, ARC_SEQS]
    b 1b
.Lmoved:
    release_unchanged
    b .Lslowly

    /* An addition takes three instructions, so this holds the lane too. */
.Llean:
    load_state LINK_LEAN, .Lslowly
    hold .Lslowly
    ldr x14, [x29, 8]
    mix_call x15
    ldr x17, LINK(LINK_KEY_FACTOR)
    mul x12, x15, x17
    add x13, x14, x14, lsl 1
    try_slot
    b.ne .Llean_not_at_home
.Llean_found:
    ldr x14, LINK(LINK_STEP)
    ldr x15, [x17, ARC_CALLS]
    add x15, x15, x14
    str x15, [x17, ARC_CALLS]
    release_unchanged
    ret
.Llean_not_at_home:
    search_overflow .Llean_found, .Lmoved
#endif

.Lslowly:
    mov x9, x29
    mov x11, x30
    enter_frame 144
    move_arguments stp
    /* A struct hook_call. */
    ldp x10, x30, [x9]
    hint 7 /* xpaclri */
    add x12, sp, 136
    stp xzr, x30, [sp, 96]
    stp x11, x12, [sp, 112]
    stp x9, x10, [sp, 128]
    add x0, sp, 96
    bl stub_enter
    move_arguments ldp
    leave_frame 144
    ret
end _mcount

hook_symbol mcount
.set mcount, _mcount
