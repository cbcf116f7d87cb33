/* pg.S: -pg on x86-64. These run before the function has saved its arguments, so only r11 is
 * free; the registers they borrow wait in the red zone. */
#include "hooks/x86_64/fast_path.h"

.macro load_hash position, hash
    imul $SITE_FACTOR, 8(\position), \hash
    add (%rsp), \hash
    shl $2, \hash
.endm

.macro restore_borrowed
    mov -8(%rsp), %rax
    mov -16(%rsp), %rdx
    mov -24(%rsp), %rcx
.endm

.macro finish position, step
    mov \position, %rdx
    shl $32, %rdx
    add (%rsp), %rdx
    push_and_count %r11, %rax, %rcx, %rdx, \position, \step
    restore_borrowed
    ret
.endm

/* r11: offset, rax: slot, rcx: frame, rdx: key. */
.macro count_call position, link_member, step, otherwise, slowly
    load_offset \link_member, %r11, \otherwise
    mov %rcx, -24(%rsp)
    mov STATE(TOP, %r11), %rcx
    test %rcx, %rcx
    jle .Lbusy\@
    mov %rax, -8(%rsp)
    mov %rdx, -16(%rsp)
    /* A handler leaves its frames. An xadd would read and hold at once, but costs a tenth more. */
    hold %r11, %rax, %eax
    cmp %ecx, STATE(TOP, %r11)
    jne .Lmoved\@
.Lheld\@:
    /* Frames at or below the new one have returned. */
    cmp \position, FRAME_POSITION(%rcx)
    ja .Lpopped\@
    mov STATE(CLOCK, %r11), %rdx
.Lpop\@:
    mov FRAME_TALLY(%rcx), %rax
    sub %rdx, TALLY_SEQS(%rax)
    sub $FRAME_SIZE, %rcx
    cmp \position, FRAME_POSITION(%rcx)
    jbe .Lpop\@
.Lpopped\@:
    load_hash \position, %rax
    mov \position, %rdx
    shl $32, %rdx
    sub FRAME_FINGERPRINT(%rcx), %rdx
    imul $KEY_FACTOR, %rdx, %rdx
    add %rax, %rdx
    find_slot %r11, %rax
    add $FRAME_SIZE, %cx /* Segments are 64 KB, and aligned. */
    jc .Lgive_up\@
.Lcompare\@:
    cmp %rdx, SLOT_KEY(%rax)
    jne .Lother_key\@
    finish \position, \step
.Lother_key\@:
    not %rdx
    cmp %rdx, SLOT_KEY(%rax)
    jne .Lcallback\@
    mov %rsi, -32(%rsp)
.Lclaim\@:
    claim_function %rax, %rdx, %rsi, .Lactive\@
.Lchosen\@:
    mov -32(%rsp), %rsi
    finish \position, \step
.Lactive\@:
    choose_twin %rax, %rdx, %rsi, %esi, .Lunsuitable\@, .Lchosen\@
.Lunsuitable\@:
    mov -32(%rsp), %rsi
    jmp .Lgive_up\@
    /* See slot_callback_key: the caller is alive if its return address is still in place. */
.Lcallback\@:
    inc %rdx
    cmp %rdx, SLOT_KEY(%rax)
    jne .Lnext_slot\@
    mov %rsi, -32(%rsp)
    mov FRAME_POSITION - FRAME_SIZE(%rcx), %rdx
    add $MARK_BITS, %rdx
    and $~MARK_BITS, %rdx
    mov FRAME_TALLY - FRAME_SIZE(%rcx), %rsi
    mov TALLY_ARC(%rsi), %rsi
    mov ARC_SITE(%rsi), %rsi
    cmp %rsi, 8(%rdx)
    je .Lclaim\@
    jmp .Lunsuitable\@
.Lnext_slot\@:
    neg %rdx
    next_slot %r11, %rax, .Lcompare\@
    /* This call may be on another stack, and those frames alive. The clock has not moved, so opening
     * them again is exact. */
.Lgive_up\@:
    sub $FRAME_SIZE, %cx
    mov STATE(CLOCK, %r11), %rdx
1:  cmp STATE(TOP, %r11), %cx
    je 2f
    add $FRAME_SIZE, %rcx
    mov FRAME_TALLY(%rcx), %rax
    add %rdx, TALLY_SEQS(%rax)
    jmp 1b
2:  mov %rcx, STATE(TOP, %r11)
    restore_borrowed
    jmp \slowly
.Lbusy\@:
    mov -24(%rsp), %rcx
    jmp \slowly
.Lmoved\@:
    reload_top %r11, %rcx, %cx
    jmp .Lheld\@
.endm

/* One instruction counts, so the lane need not be held. */
.macro count_lean_call position, otherwise, slowly
    load_offset LINK_LEAN, %r11, \otherwise
    cmpq $0, STATE(TOP, %r11)
    jle \slowly
    mov %rax, -8(%rsp)
    mov %rdx, -16(%rsp)
    load_hash \position, %rax
    mov %rax, %rdx
    find_slot %r11, %rax
.Lcompare\@:
    cmp %rdx, SLOT_KEY(%rax)
    jne .Lnext_slot\@
    mov stub_page + LINK_STEP(%rip), %rdx
    add %rdx, TALLY_CALLS(%rax)
    mov -8(%rsp), %rax
    mov -16(%rsp), %rdx
    ret
.Lnext_slot\@:
    next_slot %r11, %rax, .Lcompare\@
    mov -8(%rsp), %rax
    mov -16(%rsp), %rdx
    jmp \slowly
.endm

/* \position holds the function's position: the word below its return address. \caller_record is
 * the frame pointer it was called with, once this hook has made a frame of its own. */
.macro pg_hook name, position, caller_record
hook \name
#ifndef PORTABLE
    count_call \position, LINK_PG, 1, .Llean\@, .Lslowly\@
    .p2align 6
.Llean\@:
    count_lean_call \position, .Lpaused\@, .Lslowly\@
    .p2align 6
.Lpaused\@:
    count_call \position, LINK_PG_PAUSED, 0, .Lslowly\@, .Lslowly\@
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
