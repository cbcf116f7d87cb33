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

/* rdi: callee, rsi: site; r11: lane, r8: arc, r9: frame, rax: key, r10: the new frame's check. */
hook __cyg_profile_func_enter
    load_offset LINK_TLS_OFFSET, %rdx, .Lenter_slowly
    load_lane %rdx, .Lenter_slowly
    mov %rsp, %fs:(%rdx)
    load_bucket (%rsp), %rsi, %rax, %r8
    mov LANE(TOP, %r11), %r9
    imul $CHECK_FACTOR, %rdi, %r10
    imul $HASH_FACTOR, %rax, %rax
    add %rsp, %r10
    add FRAME_CHECK(%r9), %rax
    sub %r10, %rax
    add $FRAME_SIZE, %r9w /* Segments are 64 KB, and aligned. */
    jz .Lgive_up
.Lcompare:
    cmp %rax, ARC_KEY(%r8)
    jne .Lother_key
.Lpush:
    push_and_count %r8, %r9, %r10, %rsp
    mov %r11, %fs:(%rdx)
    ret
.Lother_key:
    not %rax
    cmp %rax, ARC_KEY(%r8)
    jne .Lnext_arc
    claim_function %r8, %rax, %rcx, .Lactive
    push_and_count %r8, %r9, %r10, %rsp
    mov %r11, %fs:(%rdx)
    ret
.Lactive:
    choose_twin %r8, %rax, %rcx, %ecx, .Lgive_up, .Lpush
.Lnext_arc:
    not %rax
    mov ARC_NEXT(%r8), %r8
    test %r8, %r8
    jnz .Lcompare
.Lgive_up:
    mov %r11, %fs:(%rdx)
.Lenter_slowly:
    call_core stub_enter
end __cyg_profile_func_enter

/* The lane is not marked busy: a handler that comes in between finds the top frame alive, and
 * leaves it as it was. */
hook __cyg_profile_func_exit
    load_offset LINK_TLS_OFFSET, %rdx, .Lexit_slowly
    load_lane %rdx, .Lexit_slowly
    mov LANE(TOP, %r11), %r9
    mov FRAME_ARC(%r9), %r8
    cmp %rdi, ARC_CALLEE(%r8)
    jne .Lexit_slowly
    mov LANE(CLOCK, %r11), %rax
    sub %rax, ARC_SEQS(%r8)
    sub $FRAME_SIZE, %r9
    mov %r9, LANE(TOP, %r11)
    ret
.Lexit_slowly:
    call_core stub_exit
end __cyg_profile_func_exit

/* One instruction counts, so the lane need not be marked busy. */
hook __sanitizer_cov_trace_pc
    mov (%rsp), %rdi
    load_offset LINK_TLS_OFFSET, %rdx, stub_block
    load_lane %rdx, stub_block
    mov %rdi, %rax
    and LANE(BLOCK_MASK, %r11), %rax
    add LANE(BLOCK_BUCKETS, %r11), %rax
    mov (%rax), %rax
1:  test %rax, %rax
    jz stub_block
    cmp %rdi, BLOCK_ENTRY_PC(%rax)
    jne 2f
    mov BLOCK_ENTRY_COUNT(%rax), %rax
    mov LANE(STEP, %r11), %rdx
    add %rdx, (%rax)
    ret
2:  mov BLOCK_ENTRY_NEXT(%rax), %rax
    jmp 1b
end __sanitizer_cov_trace_pc
