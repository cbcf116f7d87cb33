/* instrument.S: -finstrument-functions and -fsanitize-coverage=trace-pc on x86-64.
 *
 * A known arc under the expected caller is counted here, with no taken branch. All else goes to C. */
#include "hooks/x86_64/fast_path.h"

/* Passes a struct hook_call to \target. */
.macro call_core target
    enter_aligned
    push $0
    push $0
    lea 8(%rbp), %rax
    push %rax
    push (%rax)
    push %rsi
    push %rdi
    mov %rsp, %rdi
    call \target
    leave_aligned
    ret
.endm

.macro finish step
    add %rdi, %r10
    push_and_count %rdx, %r8, %r9, %r10, %rsp, \step
    ret
.endm

/* rdi: callee, rsi: site; rdx: offset, r8: slot, r9: frame, rax: key, r10: the new frame's check. */
.macro count_call link_member, step, otherwise
    load_offset \link_member, %rdx, \otherwise
    imul $(4 * SITE_FACTOR), %rsi, %r8
    mov (%rsp), %rax
    mov STATE(TOP, %rdx), %r9
    lea (%r8, %rax, 4), %r8
    test %r9, %r9
    jle .Lenter_slowly
    hold %rdx, %rax, %eax /* If r9 is no longer the top, it matches nothing: see frame_invalidate. */
    imul $KEY_FACTOR, %r8, %rax
    find_slot %rdx, %r8
    imul $CALLEE_FACTOR, %rdi, %rcx
    mov %rsp, %r10
    shl $32, %r10
    add %rcx, %rax
    sub %r10, %rax
    add FRAME_FINGERPRINT(%r9), %rax
    add $FRAME_SIZE, %r9w /* Segments are 64 KB, and aligned. */
    jc .Lgive_up\@
.Lcompare\@:
    cmp %rax, SLOT_KEY(%r8)
    jne .Lother_key\@
.Lpush\@:
    finish \step
.Lother_key\@:
    not %rax
    cmp %rax, SLOT_KEY(%r8)
    jne .Lnext_slot\@
    claim_function %r8, %rax, %rcx, .Lactive\@
    finish \step
.Lactive\@:
    choose_twin %r8, %rax, %rcx, %ecx, .Lgive_up\@, .Lpush\@
.Lnext_slot\@:
    not %rax
    next_slot %rdx, %r8, .Lcompare\@
.Lgive_up\@:
    reload_top %rdx, %r9, %r9w
    mov %r9, STATE(TOP, %rdx)
    jmp .Lenter_slowly
.endm

hook __cyg_profile_func_enter
    count_call LINK_INSTRUMENT, 1, .Lpaused
.Lenter_slowly:
    call_core stub_enter
    .p2align 6
.Lpaused:
    count_call LINK_INSTRUMENT_PAUSED, 0, .Lenter_slowly
end __cyg_profile_func_enter

hook __cyg_profile_func_exit
    load_offset LINK_STATE, %rdx, .Lexit_slowly
    mov STATE(TOP, %rdx), %r9
    test %r9, %r9
    jle .Lexit_slowly
    hold %rdx, %rax, %eax
    cmp %edi, FRAME_FINGERPRINT(%r9)
    jne .Lexit_unexpected
    mov FRAME_TALLY(%r9), %r8
    mov STATE(CLOCK, %rdx), %rax
    sub %rax, TALLY_SEQS(%r8)
    sub $FRAME_SIZE, %r9
    mov %r9, STATE(TOP, %rdx)
    ret
.Lexit_unexpected:
    reload_top %rdx, %r9, %r9w
    mov %r9, STATE(TOP, %rdx)
.Lexit_slowly:
    call_core stub_exit
end __cyg_profile_func_exit

/* One instruction counts, so the lane need not be held. */
hook __sanitizer_cov_trace_pc
    mov (%rsp), %rdi
    load_offset LINK_STATE, %rdx, stub_block
    mov STATE(LANE, %rdx), %r11
    test %r11, %r11
    jz stub_block
    mov %rdi, %rax
    and LANE_SITE_MASK(%r11), %rax
    add LANE_SITE_BUCKETS(%r11), %rax
    mov (%rax), %rax
1:  test %rax, %rax
    jz stub_block
    cmp %rdi, SITE_ENTRY_SITE(%rax)
    jne 2f
    mov SITE_ENTRY_COUNT(%rax), %rax
    mov stub_page + LINK_STEP(%rip), %rdx
    add %rdx, (%rax)
    ret
2:  mov SITE_ENTRY_NEXT(%rax), %rax
    jmp 1b
end __sanitizer_cov_trace_pc
