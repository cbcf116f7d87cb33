/* instrument.S: -finstrument-functions and -fsanitize-coverage=trace-pc on aarch64.
 *
 * A known arc under the expected caller is counted here, if its callee keeps a frame record, as
 * compilers have it do by default. All else goes to C. x0: callee, x1: site. */
#include "hooks/aarch64/fast_path.h"

/* Passes a struct hook_call to \target. */
.macro call_core target
    mov x9, x29
    mov x11, x30
    enter_frame 64
    mov x30, x1
    hint 7 /* xpaclri */
    add x12, sp, 56
    stp x0, x30, [sp, 16]
    stp x11, x12, [sp, 32]
    stp x9, xzr, [sp, 48]
    add x0, sp, 16
    bl \target
    leave_frame 64
    ret
.endm

hook __cyg_profile_func_enter
    adrp x9, stub_page
    load_state LINK_INSTRUMENT, .Lenter_slowly
    hold .Lenter_slowly /* If x11 is no longer the top, it matches nothing: see frame_invalidate. */
    ldr x12, [x11, FRAME_FINGERPRINT]
    next_frame .Lgive_up
    mov x14, x1
    mix_call x15
    add x15, x15, x0, lsl SITE_SHIFT + CALLEE_SHIFT
    ldr x17, LINK(LINK_KEY_FACTOR)
    madd x12, x15, x17, x12
    sub x12, x12, x29, lsl POSITION_SHIFT
    add x13, x30, x1, lsl 2
    sub x13, x13, x0
    try_slot
    b.ne .Lnot_at_home
.Lfound:
    count_in_slot x0, .Lgive_up, .Lrecursive, .Lgive_up
.Lnot_at_home:
    search_overflow .Lfound, .Lgive_up
.Lgive_up:
    release_unchanged
.Lenter_slowly:
    call_core stub_enter
end __cyg_profile_func_enter

hook __cyg_profile_func_exit
    adrp x9, stub_page
    load_state LINK_EXIT, .Lexit_slowly
    hold .Lexit_slowly
    ldp x13, x12, [x11, FRAME_ARC]
    ldr x15, [x10, STATE_SLOT_MASK]
    cbz x15, .Lexit_unexpected /* The table is closed while calls are owed. */
    cmp w12, w0
    b.ne .Lexit_unexpected
    ldr x15, [x13, ARC_SEQS]
    sub x15, x15, x16
    str x15, [x13, ARC_SEQS]
    sub x11, x11, FRAME_SIZE
    str x11, [x10, STATE_TOP]
    ret
.Lexit_unexpected:
    release_unchanged
.Lexit_slowly:
    call_core stub_exit
end __cyg_profile_func_exit

hook __sanitizer_cov_trace_pc
    mov x0, x30
    b stub_block
end __sanitizer_cov_trace_pc
