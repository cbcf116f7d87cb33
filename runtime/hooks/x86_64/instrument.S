/* instrument.S: -finstrument-functions and -fsanitize-coverage=trace-pc on x86-64.
 *
 * A known arc under the expected caller is counted here, with no taken branch. All else goes to C. */
#include "hooks/x86_64/fast_path.h"

/* Passes a struct hook_call to \target. */
.macro call_core target
    enter_aligned
    push $0
    push (%rbp)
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

.macro finish path, keeps_seqs
    add %rdi, %r10
    push_and_count %rdx, %r8, %r9, %r10, %rsp, \path, \keeps_seqs
    ret
.endm

/* The plain path finishes wherever it is, to save a jump, and the others in one place. */
.macro finish_or_jump path, keeps_seqs, chosen
.if \path
    jmp \chosen
.else
    finish 0, \keeps_seqs
.endif
.endm

/* rdi: callee, rsi: site; rdx: offset, r8: slot and then arc, r9: frame, rax: key,
 * r10: the position's part of the new frame's fingerprint, r11: the context's slot and then node. */
.macro count_call path, otherwise
    load_offset LINK_INSTRUMENT+8*\path, %rdx, \otherwise
    /* The slot's address comes first: the hook's time is mostly the wait for it. */
    mov (%rsp), %rcx
    lea (%rcx, %rsi, 4), %r8
    sub %rdi, %r8
    mov STATE(TOP, %rdx), %r9
    test %r9, %r9
    jle .Lenter_slowly
    hold %rdx, %rax, %eax /* If r9 is no longer the top, it matches nothing: see frame_invalidate. */
    find_slot %rdx, %r8
.if \path & PATH_CONTEXTS
    /* Begun here, so that the two slots come from the cache together. */
    mov STATE(CONTEXTS, %rdx), %rax
    mov FRAME_CONTEXT(%r9), %r11
    lea (%rdi, %r11, 4), %r11
    find_context_slot %rax, %r11
.endif
    lea (%rsi, %rdi, 1 << CALLEE_SHIFT), %rax
    shl $SITE_SHIFT, %rax
    add %rcx, %rax
    imul stub_page + LINK_KEY_FACTOR(%rip), %rax
    imul $1 << POSITION_SHIFT, %rsp, %r10
    sub %r10, %rax
    add FRAME_FINGERPRINT(%r9), %rax
    add $FRAME_SIZE, %r9w /* Segments are 64 KB, and aligned. */
    jc .Lgive_up\@
    cmp %rax, SLOT_KEY(%r8)
    jne .Lnot_at_home\@
.Lfound\@:
    mov SLOT_TARGET(%r8), %r8
    test $SLOT_KIND_MASK, %r8b
    jnz .Lnot_plain\@
.Lchosen\@:
.if \path & PATH_CONTEXTS
    mov STATE(CONTEXTS, %rdx), %rax
    mov FRAME_CONTEXT - FRAME_SIZE(%r9), %rcx
    count_context \path, %r8, %r9, %rax, %r11, %rcx, %ecx, .Lcontext\@
    finish \path, 1
    count_context_rest %r8, %rdi, %r9, %rax, %r11, %rcx, %ecx, .Lcontext\@, .Lgive_up\@
.else
    finish \path, 1
.endif
.Lnot_plain\@:
    test $KIND_RECURSIVE, %r8b
    jnz .Lrecursive\@
    check_callee %rdx, %r8, %rax, %eax, %rcx, .Lgive_up\@
    finish_or_jump \path, 1, .Lchosen\@
.Lrecursive\@:
    choose_repeat %r8, %rax, .Lother_copy\@, .Lrepeat\@, .Lgive_up\@
    finish_or_jump \path, 0, .Lchosen\@
.Lother_copy\@:
    choose_other %rdx, %r8, %rax, %eax, %rcx, .Lchosen\@, .Lrepeat\@, .Lgive_up\@
.Lnot_at_home\@:
    search_overflow %rdx, %r8, %rax, %rsi, %rcx, .Lfound\@, .Lgive_up\@
.Lgive_up\@:
    reload_top %rdx, %r9, %r9w
    mov %r9, STATE(TOP, %rdx)
    jmp .Lenter_slowly
.endm

hook __cyg_profile_func_enter
    count_call 0, .Lcontexts
.Lenter_slowly:
    call_core stub_enter
    .p2align 6
.Lcontexts:
    count_call PATH_CONTEXTS, .Lpaused
    .p2align 6
.Lpaused:
    count_call PATH_PAUSED, .Lpaused_contexts
.Lpaused_contexts:
    count_call (PATH_PAUSED|PATH_CONTEXTS), .Lenter_slowly
end __cyg_profile_func_enter

hook __cyg_profile_func_exit
    load_offset LINK_EXIT, %rdx, .Lexit_slowly
    mov STATE(TOP, %rdx), %r9
    test %r9, %r9
    jle .Lexit_slowly
    hold %rdx, %rax, %eax
    cmp %edi, FRAME_FINGERPRINT(%r9)
    jne .Lexit_unexpected
    mov FRAME_ARC(%r9), %r8
    mov STATE(CLOCK, %rdx), %rax
    sub %rax, ARC_SEQS(%r8)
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
    mov STATE(SITES, %rdx), %r11
    test %r11, %r11
    jz stub_block
    mov %rdi, %rax
    and SITES_MASK(%r11), %rax
    add SITES_BUCKETS(%r11), %rax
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
