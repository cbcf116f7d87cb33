/* hooks_instrument.S: -finstrument-functions and -fsanitize-coverage=trace-pc on x86-64.
 *
 * A known arc under the expected caller is counted here, with no taken branch. All else goes to C. */
#include "arch/x86_64/fast_path.h"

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

/* Marks the lane busy: see struct lane_words. */
.macro hold
    imul $(1 << HOLDER_SHIFT), %rsp, %r11
    lea -LANE_FREE(%r9, %r11), %r11
    mov %r11, WORDS(TOP, %rdx)
.endm

.macro finish step
    add %rdi, %r10
    push_and_count %rdx, %r8, %r9, %r10, %rsp, \step
    ret
.endm

/* rdi: callee, rsi: site; rdx: offset, r8: slot, r9: frame, rax: key, r10: the new frame's check.
 *
 * The lane is held only once the key has shown that the top frame is alive: a handler that came in
 * before then has left it as it was. */
.macro count_call link_member, step, otherwise
    load_offset \link_member, %rdx, \otherwise
    imul $(4 * SITE_FACTOR), %rsi, %r8
    mov (%rsp), %rax
    mov WORDS(TOP, %rdx), %r9
    lea (%r8, %rax, 4), %r8
    test $LANE_FREE, %r9b
    jz .Lenter_slowly
    imul $KEY_FACTOR, %r8, %rax
    find_slot %rdx, %r8
    mov %rsp, %r10
    shl $32, %r10
    sub %r10, %rax
    add FRAME(CHECK, %r9), %rax
    cmp $-FRAME_SIZE, %r9w /* Segments are 64 KB, and aligned. */
    jae .Lenter_slowly
.Lcompare\@:
    cmp %rax, SLOT_KEY(%r8)
    jne .Lother_key\@
    hold
.Lpush\@:
    add $FRAME_SIZE, %r9
    finish \step
.Lother_key\@:
    not %rax
    cmp %rax, SLOT_KEY(%r8)
    jne .Lnext_slot\@
    hold
    /* Again, since a handler that forked may have left zeros here. */
    cmp %rax, SLOT_KEY(%r8)
    jne .Lgive_up\@
    claim_function %r8, %rax, %rcx, .Lactive\@
    add $FRAME_SIZE, %r9
    finish \step
.Lactive\@:
    choose_twin %r8, %rax, %rcx, %ecx, .Lgive_up\@, .Lpush\@
.Lgive_up\@:
    mov %r9, WORDS(TOP, %rdx)
    jmp .Lenter_slowly
.Lnext_slot\@:
    not %rax
    next_slot %rdx, %r8, .Lcompare\@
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

/* The lane is not held, for the same reason. */
hook __cyg_profile_func_exit
    load_offset LINK_WORDS, %rdx, .Lexit_slowly
    mov WORDS(TOP, %rdx), %r9
    test $LANE_FREE, %r9b
    jz .Lexit_slowly
    cmp %edi, FRAME(CHECK, %r9)
    jne .Lexit_slowly
    mov FRAME(TALLY, %r9), %r8
    mov WORDS(CLOCK, %rdx), %rax
    sub %rax, TALLY_SEQS(%r8)
    sub $FRAME_SIZE, %r9
    mov %r9, WORDS(TOP, %rdx)
    ret
.Lexit_slowly:
    call_core stub_exit
end __cyg_profile_func_exit

/* One instruction counts, so the lane need not be held. */
hook __sanitizer_cov_trace_pc
    mov (%rsp), %rdi
    load_offset LINK_WORDS, %rdx, stub_block
    mov WORDS(LANE, %rdx), %r11
    test %r11, %r11
    jz stub_block
    mov %rdi, %rax
    and LANE_BLOCK_MASK(%r11), %rax
    add LANE_BLOCK_BUCKETS(%r11), %rax
    mov (%rax), %rax
1:  test %rax, %rax
    jz stub_block
    cmp %rdi, BLOCK_ENTRY_PC(%rax)
    jne 2f
    mov BLOCK_ENTRY_COUNT(%rax), %rax
    mov LANE_STEP(%r11), %rdx
    add %rdx, (%rax)
    ret
2:  mov BLOCK_ENTRY_NEXT(%rax), %rax
    jmp 1b
end __sanitizer_cov_trace_pc
