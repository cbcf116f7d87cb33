/* bracket.S: what a bracket's probe calls on x86-64. It is entered as probe.S is. */
#include "arch/x86_64/registers.h"

function bracket_probe
    lea -8(%rsp), %rsp /* Over the key. */
    .cfi_adjust_cfa_offset 8
    save %rax
    /* After a call, a branch may also arrive with the flags in use. This is faster than pushf. */
    lahf
    seto %al
    save %rax
    enter_aligned
    .irp register, rdi, rsi, rdx, rcx, r8, r9, r10, r11
    push %\register
    .endr
    mov 24(%rbp), %edi
    mov 40(%rbp), %rsi
    lea 48(%rbp), %rdx
    mov (%rbp), %rcx
    call bracket_reached
    .irp register, r11, r10, r9, r8, rcx, rdx, rsi, rdi
    pop %\register
    .endr
    leave
    .cfi_def_cfa %rsp, 32
    .cfi_restore %rbp
    restore %rax
    add $127, %al
    sahf
    restore %rax
    lea 8(%rsp), %rsp
    .cfi_adjust_cfa_offset -8
    ret
end bracket_probe
