/* clone.h: starts a thread that libc does not know of, on x86-64. */
#pragma once
#include "arch/arch.h"

/* The thread calls `entry(argument)` on the stack that ends at `stack_end`, and exits. It keeps the
 * caller's thread pointer. Returns its id, or -errno. */
static inline long arch_clone(long flags, uintptr_t stack_end, uintptr_t tid_word,
                              void (*entry)(void *), void *argument)
{
    const uintptr_t tls = arch_thread_pointer();
    register uintptr_t r10 __asm__("r10") = tid_word;
    register uintptr_t r8 __asm__("r8") = tls;
    register void *r9 __asm__("r9") = argument;
    long result = SYS_clone;
    __asm__ volatile("syscall\n"
                     "test %%eax, %%eax\n"
                     "jnz 1f\n"
                     "mov %%r9, %%rdi\n"
                     "call *%%rbx\n"
                     "xor %%edi, %%edi\n"
                     "mov %[exit], %%eax\n"
                     "syscall\n"
                     "1:"
                     : "+a"(result)
                     : "D"(flags), "S"(stack_end), "d"(tid_word), "r"(r10), "r"(r8), "r"(r9),
                       "b"(entry), [exit] "i"(SYS_exit)
                     : "rcx", "r11", "cc", "memory");
    return result;
}
