/* fast_path.h: what the aarch64 hooks share. sources/calls/fast_path.c says the same in C, and also
 * does for contexts and for a pause.
 *
 * x9: the hook_link's page, x10: the fast_state, x11: a frame, x12: the key, x13: a slot and then
 * its arc, x14: the site, x16: the clock, x30: pc. x15 and x17 are spare. */
#pragma once
#include "arch/aarch64/registers.h"
#include "stack/hook_layout.h"
/* clang-format off */
#ifdef __ASSEMBLER__

#define LINK(member) [x9, :lo12:stub_page + member]

.macro load_state link_member, closed
    ldr x10, LINK(\link_member)
    cbz x10, \closed
    mrs x11, tpidr_el0
    add x10, x10, x11
.endm

/* Reads the top and holds the lane. A handler may change the top in between. From then on it leaves
 * the clock alone (see lane_credit), so that can stay in a register. */
.macro hold busy
    ldr x11, [x10, STATE_TOP]
    cmp x11, 0
    b.le \busy
    mov x12, sp
    lsr x12, x12, HOLDER_SHIFT
    orr w12, w12, HOLDER_MARK
    str w12, [x10, STATE_HOLDER]
    ldr x16, [x10, STATE_CLOCK]
.endm

/* Frees the lane with the top that it had when it was held. */
.macro release_unchanged
    ldr x11, [x10, STATE_STACK]
    ldr x11, [x11, STACK_TOP]
    ldrh w12, [x10, STATE_TOP]
    bfi x11, x12, 0, 16
    str x11, [x10, STATE_TOP]
.endm

/* The shift also drops the site's authentication bits, as the mask does from its home. */
.macro mix_call result
    add \result, x30, x14, lsl SITE_SHIFT
.endm

/* Turns the byte offset in x13 into its slot, and compares its key. x17 gets its target. */
.macro try_slot
    ldp x15, x17, [x10, STATE_SLOT_MASK]
    and x13, x13, x15
    add x13, x13, x17
    ldp x15, x17, [x13, SLOT_KEY]
    cmp x15, x12
.endm

.macro spend_budget spent
    ldr x15, [x10, STATE_PROBE_BUDGET]
    subs x15, x15, 1
    str x15, [x10, STATE_PROBE_BUDGET]
    b.lt \spent
.endm

/* Goes on with a search whose home has another key. x14 then no longer holds the site. */
.macro search_overflow found, missing
    mix_call x14
    mov x15, SCATTER_FACTOR & 0xffff
    movk x15, SCATTER_FACTOR >> 16, lsl 16
    mul x14, x14, x15
    lsr x14, x14, SCATTER_SHIFT
1:  cbz x17, \missing
    spend_budget \missing
    mov x13, x14
    try_slot
    b.eq \found
    add x14, x14, SLOT_SIZE
    b 1b
.endm

/* Moves x11 to the frame above, unless it ends its segment. Segments are 64 KB, and aligned. */
.macro next_frame none
    add x11, x11, FRAME_SIZE
    tst x11, 0xffff
    b.eq \none
.endm

/* x12 gets the address of the function_state of the callee of x13, and x14 its latest arc. */
.macro load_latest
    ldr w12, [x13, ARC_FUNCTION]
    ldr x14, [x10, STATE_FUNCTIONS]
    add x12, x14, x12, lsl FUNCTION_SHIFT
    ldr x14, [x12, FUNCTION_LATEST]
.endm

.macro branch_if_open arc, label
    ldr x15, [\arc, ARC_SEQS]
    tbnz x15, 63, \label
.endm

/* Fills the frame, opens and counts \arc, and frees the lane. */
.macro push_and_count arc, callee
    add x12, \callee, x29, lsl POSITION_SHIFT
    stp \arc, x12, [x11, FRAME_ARC]
    str x29, [x11, FRAME_POSITION]
    ldp x14, x15, [\arc, ARC_CALLS]
    add x14, x14, 1
    add x15, x15, x16
    stp x14, x15, [\arc, ARC_CALLS]
    sub x16, x16, 1
    dmb ishst /* The wall sampler must not see the new top before its frame. */
    stp x11, x16, [x10, STATE_TOP]
    ret
.endm

/* Counts a call whose slot has the target x17. One of SLOT_CALLBACK goes to \callback, which may
 * come back to \recursive. */
.macro count_in_slot callee, callback, recursive, give_up
    tst x17, SLOT_KIND_MASK
    b.ne .Lnot_plain\@
    push_and_count x17, \callee
.Lnot_plain\@:
    tbnz x17, 1, .Lhas_copies\@
    sub x13, x17, KIND_CHECKED
    load_latest
    branch_if_open x14, \give_up
    spend_budget \give_up
.Loutermost\@:
    str x13, [x12, FUNCTION_LATEST]
    push_and_count x13, \callee
.Lhas_copies\@:
    tbnz x17, 0, \callback
\recursive: /* copies_choose. */
    ldur x12, [x17, COPIES_PAIR - KIND_RECURSIVE]
    ldr x14, [x12]
    ldr x15, [x14, ARC_SEQS]
    tbz x15, 63, .Lpair_not_known\@
.Lrepeat\@:
    ldur x13, [x17, COPIES_REPEAT - KIND_RECURSIVE]
    cbz x13, \give_up
.Lchosen\@:
    push_and_count x13, \callee
.Lpair_not_known\@:
    ldur x13, [x17, COPIES_OUTER - KIND_RECURSIVE]
    load_latest
    ldr x15, [x14, ARC_SEQS]
    tbz x15, 63, .Loutermost\@
    ldur x12, [x17, COPIES_PAIR - KIND_RECURSIVE]
    ldr w13, [x13, ARC_CALLER]
    ldr w15, [x14, ARC_CALLER]
    cmp w13, w15
    b.ne .Linner\@
    str x14, [x12]
    b .Lrepeat\@
.Linner\@:
    ldur x13, [x17, COPIES_INNER - KIND_RECURSIVE]
    cbz x13, \give_up
    str x13, [x12]
    b .Lchosen\@
.endm
#endif
