/* hooks_pg.S: -pg on x86-64. These run before the function has saved its arguments, so only r11 is
 * free; the registers they borrow wait in the red zone. */
#include "arch/x86_64/fast_path.h"

.macro pg_finish position
    imul $CHECK_FACTOR, (%rsp), %rdx
    add \position, %rdx
    push_and_count %rax, %rcx, %rdx, \position
    mov stub_hooks + HOOKS_TLS_OFFSET(%rip), %rax
    mov %r11, %fs:(%rax)
    mov -8(%rsp), %rax
    mov -16(%rsp), %rdx
    mov -24(%rsp), %rcx
    ret
.endm

/* \position holds the function's position: the word below its return address. \caller_record is
 * the frame pointer it was called with, once this hook has made a frame of its own. */
.macro pg_hook name, position, caller_record
hook \name
#ifndef PORTABLE
    /* r11: lane, rax: arc, rcx: frame, rdx: key. */
    mov %rax, -8(%rsp)
    mov %rdx, -16(%rsp)
    load_offset LINK_PG_TLS_OFFSET, %rax, .Llean\@
    load_lane %rax, .Lrestore\@
    mov %rsp, %fs:(%rax)
    mov %rcx, -24(%rsp)
    /* Frames at or below the new one have returned. */
    mov LANE(TOP, %r11), %rcx
    cmp \position, FRAME_POSITION(%rcx)
    ja .Lpopped\@
    mov LANE(CLOCK, %r11), %rdx
.Lpop\@:
    mov FRAME_ARC(%rcx), %rax
    sub %rdx, ARC_SEQS(%rax)
    sub $FRAME_SIZE, %rcx
    cmp \position, FRAME_POSITION(%rcx)
    jbe .Lpop\@
.Lpopped\@:
    load_bucket (%rsp), 8(\position), %rdx, %rax
    imul $HASH_FACTOR, %rdx, %rdx
    add FRAME_CHECK(%rcx), %rdx
    sub \position, %rdx
    add $FRAME_SIZE, %cx /* Segments are 64 KB, and aligned. */
    jz .Lgive_up\@
.Lcompare\@:
    cmp %rdx, ARC_KEY(%rax)
    jne .Lother_key\@
.Lpush\@:
    pg_finish \position
.Lother_key\@:
    not %rdx
    cmp %rdx, ARC_KEY(%rax)
    jne .Lcallback\@
    mov %rsi, -32(%rsp)
.Lclaim\@:
    claim_function %rax, %rdx, %rsi, .Lactive\@
.Lchosen\@:
    mov -32(%rsp), %rsi
    pg_finish \position
.Lactive\@:
    choose_twin %rax, %rdx, %rsi, %esi, .Lunsuitable\@, .Lchosen\@
.Lunsuitable\@:
    mov -32(%rsp), %rsi
    jmp .Lgive_up\@
    /* See arc_callback_key: the caller is alive if its return address is still in place. */
.Lcallback\@:
    inc %rdx
    cmp %rdx, ARC_KEY(%rax)
    jne .Lnext_arc\@
    mov %rsi, -32(%rsp)
    mov FRAME_POSITION - FRAME_SIZE(%rcx), %rdx
    add $MARK_BITS, %rdx
    and $~MARK_BITS, %rdx
    mov FRAME_ARC - FRAME_SIZE(%rcx), %rsi
    mov ARC_SITE(%rsi), %rsi
    cmp %rsi, 8(%rdx)
    je .Lclaim\@
    jmp .Lunsuitable\@
.Lnext_arc\@:
    neg %rdx
    mov ARC_NEXT(%rax), %rax
    test %rax, %rax
    jnz .Lcompare\@
    /* This call may be on another stack, and those frames alive. The clock has not moved, so opening
     * them again is exact. */
.Lgive_up\@:
    sub $FRAME_SIZE, %cx
    mov LANE(CLOCK, %r11), %rdx
1:  cmp LANE(TOP, %r11), %rcx
    je 2f
    add $FRAME_SIZE, %rcx
    mov FRAME_ARC(%rcx), %rax
    add %rdx, ARC_SEQS(%rax)
    jmp 1b
2:  mov stub_hooks + HOOKS_TLS_OFFSET(%rip), %rax
    mov %r11, %fs:(%rax)
    mov -24(%rsp), %rcx
    jmp .Lrestore\@

    /* One instruction counts, so the lane need not be marked busy. */
    .p2align 6
.Llean\@:
    load_offset LINK_LEAN_TLS_OFFSET, %rax, .Lrestore\@
    load_lane %rax, .Lrestore\@
    load_bucket (%rsp), 8(\position), %rdx, %rax
1:  cmp %rdx, ARC_KEY(%rax)
    jne 2f
    mov LANE(STEP, %r11), %rdx
    add %rdx, ARC_CALLS(%rax)
    mov -8(%rsp), %rax
    mov -16(%rsp), %rdx
    ret
2:  mov ARC_NEXT(%rax), %rax
    test %rax, %rax
    jnz 1b
.Lrestore\@:
    mov -8(%rsp), %rax
    mov -16(%rsp), %rdx
#endif
.Lslowly\@:
    mov \position, %r11
    enter_aligned
    push_arguments
    /* A struct hook_call, from its last member to its first. */
    push \caller_record
    push %r11
    lea 8(%rbp), %rax
    push %rax
    push (%rax)
    push 8(%r11)
    push $0
    mov %rsp, %rdi
    call stub_enter
    add $48, %rsp
    pop_arguments
    leave_aligned
    ret
end \name
.endm

/* Called after the prologue, so the function's frame record is at rbp. */
pg_hook mcount, %rbp, (%r11)
hook_symbol _mcount
.set _mcount, mcount

/* Called first of all, so the function's return address is just above the hook's. */
pg_hook __fentry__, %rsp, $0
