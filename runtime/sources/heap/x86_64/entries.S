/* entries.S: the entry points of heap/intercept.h on x86-64. No register is free to hold an entry's
 * number, so each makes a call, whose return address tells. */
#include "arch/x86_64/registers.h"
#include "sources/heap/intercept.h"

function heap_entries
    .rept INTERCEPTIONS
    call heap_enter
    ret
    .balign ENTRY_SIZE
    landing_pad
    .endr
end heap_entries

/*  16(%rbp)  the return address into the program
 *   8(%rbp)  the return address into heap_entries
 *   0(%rbp)  the program's %rbp
 *            the other registers, and below them struct heap_call */
function heap_enter
    enter_aligned
    .irp register, rcx, r8, r9, r10, r11, r11
    push %\register
    .endr
    push (%rbp)
    lea 24(%rbp), %rcx
    push %rcx
    lea 16(%rbp), %rcx
    push %rcx
    mov 8(%rbp), %rcx
    lea heap_entries(%rip), %r8
    sub %r8, %rcx
    .irp register, rcx, rax, rdx, rsi, rdi
    push %\register
    .endr
    mov %rsp, %rdi
    call heap_intercept
    .irp register, rdi, rsi, rdx, rax
    pop %\register
    .endr
    add $40, %rsp
    .irp register, r11, r10, r9, r8, rcx
    pop %\register
    .endr
    leave_aligned
    ret
end heap_enter
