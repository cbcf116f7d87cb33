/* pg.S: -pg on x86-64. These run before the function has saved its arguments, so only r11 is
 * free; the registers they borrow wait in the red zone. */
#include "hooks/x86_64/fast_path.h"

/* As much of the key as needs no stack, in rdx. */
.macro start_key position
    imul $1 << SITE_SHIFT, 8(\position), %rdx
    add (%rsp), %rdx
    imul stub_page + LINK_KEY_FACTOR(%rip), %rdx
.endm

/* In rax. The slots of the calls that follow in the code lie a little further on, and in a large
 * program are seldom in the cache. */
.macro find_home position
    imul $3, 8(\position), %rax
    find_slot %r11, %rax
    prefetcht0 16 * SLOT_SIZE(%rax)
.endm

.macro restore_borrowed
    mov -8(%rsp), %rax
    mov -16(%rsp), %rdx
    mov -24(%rsp), %rcx
.endm

/* Only the rarer cases need a fourth register. */
.macro borrow_rsi
    mov %rsi, -32(%rsp)
.endm

.macro restore_rsi
    mov -32(%rsp), %rsi
.endm

.macro finish position, path, keeps_seqs
    imul $1 << POSITION_SHIFT, \position, %rdx
    add (%rsp), %rdx
    push_and_count %r11, %rax, %rcx, %rdx, \position, \path, \keeps_seqs
    restore_borrowed
    ret
.endm

/* The plain path finishes wherever it is, to save a jump, and the others in one place. */
.macro finish_or_jump position, path, keeps_seqs, chosen
.if \path
    jmp \chosen
.else
    finish \position, 0, \keeps_seqs
.endif
.endm

/* r11: offset, rax: slot and then arc, rcx: frame, rdx: key. */
.macro count_call position, path, otherwise, slowly
    load_offset LINK_PG+8*\path, %r11, \otherwise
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
    mov FRAME_ARC(%rcx), %rax
    sub %rdx, ARC_SEQS(%rax)
    sub $FRAME_SIZE, %rcx
    cmp \position, FRAME_POSITION(%rcx)
    jbe .Lpop\@
.Lpopped\@:
    start_key \position
    imul $1 << POSITION_SHIFT, \position, %rax
    add FRAME_FINGERPRINT(%rcx), %rdx
    sub %rax, %rdx
    find_home \position
    add $FRAME_SIZE, %cx /* Segments are 64 KB, and aligned. */
    jc .Lgive_up\@
    cmp %rdx, SLOT_KEY(%rax)
    jne .Lnot_at_home\@
.Lfound\@:
    mov SLOT_TARGET(%rax), %rax
    test $SLOT_KIND_MASK, %al
    jnz .Lnot_plain\@
.Lchosen\@:
.if \path & PATH_CONTEXTS
    borrow_rsi
    mov %rdi, -40(%rsp)
    mov STATE(CONTEXTS, %r11), %rdi
    mov FRAME_CONTEXT - FRAME_SIZE(%rcx), %rsi
    mov (%rsp), %rdx
    lea (%rdx, %rsi, 4), %rdx
    find_context_slot %rdi, %rdx
    count_context \path, %rax, %rcx, %rdi, %rdx, %rsi, %esi, .Lcontext\@
    mov -40(%rsp), %rdi
    restore_rsi
    finish \position, \path, 1
    count_context_rest %rax, (%rsp), %rcx, %rdi, %rdx, %rsi, %esi, .Lcontext\@, .Lnew_context\@
.Lnew_context\@:
    mov -40(%rsp), %rdi
    jmp .Lunsuitable\@
.else
    finish \position, \path, 1
.endif
.Lnot_plain\@:
    test $KIND_RECURSIVE, %al
    jnz .Lhas_copies\@
    borrow_rsi
    check_callee %r11, %rax, %rdx, %edx, %rsi, .Lunsuitable\@
.Lchecked\@:
    restore_rsi
    finish_or_jump \position, \path, 1, .Lchosen\@
.Lhas_copies\@:
    test $KIND_CALLBACK - KIND_RECURSIVE, %al
    jnz .Lcallback\@
.Lrecursive\@:
    choose_repeat %rax, %rdx, .Lother_copy\@, .Lrepeat\@, .Lgive_up\@
    finish_or_jump \position, \path, 0, .Lchosen\@
.Lother_copy\@:
    borrow_rsi
    choose_other %r11, %rax, %rdx, %edx, %rsi, .Lchecked\@, .Lsame_pair\@, .Lunsuitable\@
.Lsame_pair\@:
    restore_rsi
    jmp .Lrepeat\@
    /* The caller is alive if its return address is still in place. */
.Lcallback\@:
    sub $KIND_CALLBACK - KIND_RECURSIVE, %rax
    borrow_rsi
    mov FRAME_POSITION - FRAME_SIZE(%rcx), %rdx
    mov FRAME_ARC - FRAME_SIZE(%rcx), %rsi
    mov ARC_SITE(%rsi), %rsi
    cmp %rsi, 8(%rdx)
    restore_rsi
    je .Lrecursive\@
    jmp .Lgive_up\@
.Lnot_at_home\@:
    borrow_rsi
    search_overflow %r11, %rax, %rdx, 8(\position), %rsi, .Lfound_later\@, .Lunsuitable\@
.Lfound_later\@:
    restore_rsi
    jmp .Lfound\@
.Lunsuitable\@:
    restore_rsi
    /* This call may be on another stack, and those frames alive. The clock has not moved, so opening
     * them again is exact. */
.Lgive_up\@:
    sub $FRAME_SIZE, %cx
    mov STATE(CLOCK, %r11), %rdx
1:  cmp STATE(TOP, %r11), %cx
    je 2f
    add $FRAME_SIZE, %rcx
    mov FRAME_ARC(%rcx), %rax
    add %rdx, ARC_SEQS(%rax)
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

/* One instruction counts, so the lane need not be held. A handler may then give the slot to another
 * arc, so the key is compared again once the target has been read. */
.macro count_in_slot target, missing
    mov SLOT_TARGET(%rax), \target
    cmp %rdx, SLOT_KEY(%rax)
    jne \missing
    mov stub_page + LINK_STEP(%rip), %rdx
    add %rdx, ARC_CALLS(\target)
.endm

.macro count_lean_call position, otherwise, slowly
    load_offset LINK_LEAN, %r11, \otherwise
    cmpq $0, STATE(TOP, %r11)
    jle \slowly
    mov %rax, -8(%rsp)
    mov %rdx, -16(%rsp)
    start_key \position
    find_home \position
    cmp %rdx, SLOT_KEY(%rax)
    jne .Lnot_at_home\@
.Lfound\@:
    count_in_slot %r11, .Lgive_up\@
    mov -8(%rsp), %rax
    mov -16(%rsp), %rdx
    ret
.Lnot_at_home\@:
    borrow_rsi
    search_overflow %r11, %rax, %rdx, 8(\position), %rsi, .Lfound_later\@, .Lmissing\@
.Lfound_later\@:
    restore_rsi
    jmp .Lfound\@
.Lmissing\@:
    restore_rsi
.Lgive_up\@:
    mov -8(%rsp), %rax
    mov -16(%rsp), %rdx
    jmp \slowly
.endm

/* \position holds the function's position: the word below its return address. \caller_record is
 * the frame pointer it was called with, once this hook has made a frame of its own. */
.macro pg_hook name, position, caller_record
hook \name
#ifndef PORTABLE
    count_call \position, 0, .Llean\@, .Lslowly\@
    .p2align 6
.Llean\@:
    count_lean_call \position, .Lcontexts\@, .Lslowly\@
    .p2align 6
.Lcontexts\@:
    count_call \position, PATH_CONTEXTS, .Lpaused\@, .Lslowly\@
    .p2align 6
.Lpaused\@:
    count_call \position, PATH_PAUSED, .Lpaused_contexts\@, .Lslowly\@
.Lpaused_contexts\@:
    count_call \position, (PATH_PAUSED|PATH_CONTEXTS), .Lslowly\@, .Lslowly\@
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
