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

/* rdi: callee, rsi: site; r11: lane, r8: arc, r9: frame, rdx: pc, r10: the new frame's check. */
hook __cyg_profile_func_enter
    load_lane LINK_TLS_OFFSET, %r11, .Lenter_slowly
    cmpq $0, LANE_BUSY(%r11)
    jne .Lenter_slowly
    mov %rsp, LANE_BUSY(%r11)
    mov (%rsp), %rdx
    load_bucket %r11, %rdx, %rsi, %r8
    mov LANE_TOP(%r11), %r9
    mov %rdi, %r10
    shl $CHECK_SHIFT, %r10
    add %rsp, %r10
    mov FRAME_CHECK(%r9), %rax
    sub %r10, %rax
.Lcompare:
    cmp %rdx, ARC_PC(%r8)
    jne .Lnext_arc
    cmp %rsi, ARC_SITE(%r8)
    jne .Lnext_arc
    cmp %rax, ARC_CALLER_CHECK(%r8)
    jne .Lnext_arc
    add $FRAME_SIZE, %r9
    test %r9w, %r9w /* Segments are 64 KB, and aligned. */
    jz .Lgive_up
    mov ARC_ACTIVITY(%r8), %rax
    mov (%rax), %rcx
    cmpq $0, ARC_SEQS(%rcx)
    js .Lrecursive
.Lpush:
    count_and_push %r11, %r8, %rax, %r9, %r10, %rsp
    ret
.Lrecursive:
    choose_variant %r8, %rax, %rcx, %ecx, .Lgive_up, .Lpush
.Lnext_arc:
    mov ARC_NEXT(%r8), %r8
    test %r8, %r8
    jnz .Lcompare
.Lgive_up:
    movq $0, LANE_BUSY(%r11)
.Lenter_slowly:
    call_core stub_enter
end __cyg_profile_func_enter

/* The lane is not marked busy: a handler that comes in between finds the top frame alive, and
 * leaves it as it was. */
hook __cyg_profile_func_exit
    load_lane LINK_TLS_OFFSET, %r11, .Lexit_slowly
    cmpq $0, LANE_BUSY(%r11)
    jne .Lexit_slowly
    mov LANE_TOP(%r11), %r9
    mov FRAME_ARC(%r9), %r8
    cmp %rdi, ARC_CALLEE(%r8)
    jne .Lexit_slowly
    mov LANE_CLOCK(%r11), %rax
    sub %rax, ARC_SEQS(%r8)
    sub $FRAME_SIZE, %r9
    mov %r9, LANE_TOP(%r11)
    ret
.Lexit_slowly:
    call_core stub_exit
end __cyg_profile_func_exit

/* One instruction counts, so it does not matter whether the lane is busy. */
hook __sanitizer_cov_trace_pc
    mov (%rsp), %rdi
    load_lane LINK_TLS_OFFSET, %r11, stub_block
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
