/* vectors.S: arch_call_saving_vectors on x86-64. */
#include "arch/x86_64/registers.h"

#define VECTOR_STATE 0xe6 /* SSE, AVX and AVX-512, for xsave. */
#define AREA_SIZE 2688    /* Their size in the standard layout. */

function arch_call_saving_vectors
    enter_aligned
    sub $AREA_SIZE, %rsp
    and $-64, %rsp
    /* cpuid is slow in a virtual machine, so ask once. */
    cmpb $0, xsave_known(%rip)
    jne 1f
    mov %rbx, %r8
    mov $1, %eax
    cpuid
    mov %r8, %rbx
    bt $27, %ecx
    setc has_xsave(%rip)
    movb $1, xsave_known(%rip)
1:  cmpb $0, has_xsave(%rip)
    je 2f
    .irp word, 0, 1, 2, 3, 4, 5, 6, 7
    movq $0, 512 + 8 * \word(%rsp)
    .endr
    mov $VECTOR_STATE, %eax
    xor %edx, %edx
    xsave (%rsp)
    call *%rdi
    mov $VECTOR_STATE, %eax
    xor %edx, %edx
    xrstor (%rsp)
    jmp 3f
2:  fxsave (%rsp)
    call *%rdi
    fxrstor (%rsp)
3:  leave_aligned
    ret
end arch_call_saving_vectors

    .lcomm xsave_known, 1
    .lcomm has_xsave, 1
