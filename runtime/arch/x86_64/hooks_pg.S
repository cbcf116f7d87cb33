/* hooks_pg.S: -pg on x86-64. These run before the function has saved its arguments, so only r11 is
 * free; the registers they borrow wait in the red zone. */
#include "arch/x86_64/fast_path.h"

/* \position holds the function's position: the word below its return address. \caller_record is
 * the frame pointer it was called with, once this hook has made a frame of its own. */
.macro pg_hook name, position, caller_record
hook \name
#ifndef PORTABLE
    mov stub_page + LINK_LEAN_TLS_OFFSET(%rip), %r11
    test %r11, %r11
    jz .Lfull\@
    /* One instruction counts, so it does not matter whether the lane is busy. */
    mov %fs:(%r11), %r11
    mov %rax, -8(%rsp)
    mov %rdx, -16(%rsp)
    mov (%rsp), %rdx
    load_bucket %r11, %rdx, 8(\position), %rax
.Llean_compare\@:
    cmp %rdx, ARC_PC(%rax)
    jne .Llean_next\@
    mov 8(\position), %rdx
    cmp %rdx, ARC_SITE(%rax)
    jne .Llean_next\@
    mov LANE_STEP(%r11), %rdx
    add %rdx, ARC_CALLS(%rax)
    mov -8(%rsp), %rax
    mov -16(%rsp), %rdx
    ret
.Llean_next\@:
    mov (%rsp), %rdx
    mov ARC_NEXT(%rax), %rax
    test %rax, %rax
    jnz .Llean_compare\@
    mov -8(%rsp), %rax
    mov -16(%rsp), %rdx
    jmp .Lslowly\@

    /* r11: lane, rax: arc, rcx: frame, rdx: pc and then the new frame's check, rsi: spare. */
    .p2align 6
.Lfull\@:
    load_lane LINK_PG_TLS_OFFSET, %r11, .Lslowly\@
    cmpq $0, LANE_BUSY(%r11)
    jne .Lslowly\@
    mov %rsp, LANE_BUSY(%r11)
    mov %rax, -8(%rsp)
    mov %rdx, -16(%rsp)
    mov %rcx, -24(%rsp)
    mov %rsi, -32(%rsp)
    mov (%rsp), %rdx
    mov 8(\position), %rsi
    load_bucket %r11, %rdx, %rsi, %rax
.Lcompare\@:
    cmp %rdx, ARC_PC(%rax)
    jne .Lnext_arc\@
    cmp %rsi, ARC_SITE(%rax)
    jne .Lnext_arc\@
    /* A signal handler's first call never has a check, so this is the stack that the frames are on,
     * and those at or below the new one have returned. The 3 allows for a sample's marks. */
    cmpq $0, ARC_CALLER_CHECK(%rax)
    je .Lnext_arc\@
    mov LANE_TOP(%r11), %rcx
    lea 3(\position), %rsi
    sub FRAME_POSITION(%rcx), %rsi
    cmp $SAME_STACK_SPAN, %rsi
    jae .Lpopped\@
.Lpop\@:
    mov FRAME_ARC(%rcx), %rsi
    mov LANE_CLOCK(%r11), %rdx
    sub %rdx, ARC_SEQS(%rsi)
    sub $FRAME_SIZE, %rcx
    lea 3(\position), %rsi
    sub FRAME_POSITION(%rcx), %rsi
    cmp $SAME_STACK_SPAN, %rsi
    jb .Lpop\@
    mov (%rsp), %rdx
.Lpopped\@:
    shl $CHECK_SHIFT, %rdx
    add \position, %rdx
    mov FRAME_CHECK(%rcx), %rsi
    sub %rdx, %rsi
    cmp %rsi, ARC_CALLER_CHECK(%rax)
    jne .Lother_caller\@
    cmp $-FRAME_SIZE, %cx /* Segments are 64 KB, and aligned. */
    je .Lgive_up\@
    mov ARC_ACTIVITY(%rax), %rsi
    mov (%rsi), %rsi
    cmpq $0, ARC_SEQS(%rsi)
    js .Lrecursive\@
    mov ARC_ACTIVITY(%rax), %rsi
.Lpush\@:
    add $FRAME_SIZE, %rcx
    count_and_push %r11, %rax, %rsi, %rcx, %rdx, \position
    mov -8(%rsp), %rax
    mov -16(%rsp), %rdx
    mov -24(%rsp), %rcx
    mov -32(%rsp), %rsi
    ret
.Lrecursive\@:
    mov %rdi, -40(%rsp)
    mov %rsi, %rdi
    choose_variant %rax, %rsi, %rdi, %edi, .Lno_variant\@, .Lchosen\@
.Lchosen\@:
    mov -40(%rsp), %rdi
    jmp .Lpush\@
.Lno_variant\@:
    mov -40(%rsp), %rdi
.Lgive_up\@:
    mov %rcx, LANE_TOP(%r11)
    jmp .Lrestore\@
.Lother_caller\@:
    mov %rcx, LANE_TOP(%r11)
    mov (%rsp), %rdx
    mov 8(\position), %rsi
.Lnext_arc\@:
    mov ARC_NEXT(%rax), %rax
    test %rax, %rax
    jnz .Lcompare\@
.Lrestore\@:
    movq $0, LANE_BUSY(%r11)
    mov -8(%rsp), %rax
    mov -16(%rsp), %rdx
    mov -24(%rsp), %rcx
    mov -32(%rsp), %rsi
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
