/* probe.S: what a probe calls on x86-64. It is entered like this:
 *
 *       8(%rsp)   the counted function's return address: the site
 *       0(%rsp)   the return address into the probe
 *      -8(%rsp)   the probe's key
 *
 * Registers are saved below those, in the red zone, which signal handlers leave alone. */
#include "arch/x86_64/registers.h"
#include "sources/patch/directory.h"

#define SAVED 48

.macro count site
    mov %rax, -16(%rsp)
    mov %rcx, -24(%rsp)
    mov %rdx, -32(%rsp)
    mov %rsi, -40(%rsp)
    mov %rdi, -48(%rsp)
    mov this_directory@gottpoff(%rip), %rdi
    mov \site, %rsi
    mov -8(%rsp), %edx
    mov %fs:(%rdi), %rdi
    mov %rsi, %rax
    shr $2, %rax
1:  and DIRECTORY_MASK(%rdi), %rax
    mov DIRECTORY_SLOTS(%rdi), %rcx
    test %rcx, %rcx
    jz 4f
    mov (%rcx, %rax, 8), %rcx
    test %rcx, %rcx
    jz 4f
    cmp CALL_SITE(%rcx), %rsi
    jne 3f
    cmp CALL_KEY(%rcx), %edx
    jne 3f
    mov CALL_CALLS(%rcx), %eax
    incq CALL_CALLS(%rcx)
    inc %al /* WARM_MASK */
    jz 5f
2:  mov -16(%rsp), %rax
    mov -24(%rsp), %rcx
    mov -32(%rsp), %rdx
    mov -40(%rsp), %rsi
    mov -48(%rsp), %rdi
    ret
3:  imul $KEY_FACTOR, %edx, %ecx
    or $1, %ecx
    add %rcx, %rax
    jmp 1b
4:  cmpb $0, recording_paused(%rip)
    jne 2b
    lea probe_missed(%rip), %rax
    jmp 6f
5:  lea probe_warmed(%rip), %rax
    mov %rcx, %rsi
6:  mov (%rsp), %rdi
    sub $SAVED, %rsp
    .cfi_adjust_cfa_offset SAVED
    call call_saving_the_rest
    add $SAVED, %rsp
    .cfi_adjust_cfa_offset -SAVED
    jmp 2b
.endm

function probe_by_return_address
    count 8(%rsp)
end probe_by_return_address

function probe_all_together
    count $0
end probe_all_together

/* Calls the C function in %rax. */
function call_saving_the_rest
    enter_aligned
    .irp register, r8, r9, r10, r11
    push %\register
    .endr
    call *%rax
    .irp register, r11, r10, r9, r8
    pop %\register
    .endr
    leave_aligned
    ret
end call_saving_the_rest
