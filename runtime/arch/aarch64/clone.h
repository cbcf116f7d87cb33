/* clone.h: starts a thread that libc does not know of, on aarch64. */
#pragma once
#include "arch/arch.h"

/* As in arch/x86_64/clone.h. */
static inline long arch_clone(long flags, uintptr_t stack_end, uintptr_t tid_word,
                              void (*entry)(void *), void *argument)
{
    const uintptr_t tls = arch_thread_pointer();
    register long x8 __asm__("x8") = SYS_clone;
    register long x0 __asm__("x0") = flags;
    register uintptr_t x1 __asm__("x1") = stack_end;
    register uintptr_t x2 __asm__("x2") = tid_word;
    register uintptr_t x3 __asm__("x3") = tls;
    register uintptr_t x4 __asm__("x4") = tid_word;
    __asm__ volatile("svc 0\n"
                     "cbnz x0, 1f\n"
                     "mov x0, %[argument]\n"
                     "blr %[entry]\n"
                     "mov x0, 0\n"
                     "mov x8, %[exit]\n"
                     "svc 0\n"
                     "1:"
                     : "+&r"(x0)
                     : "r"(x8), "r"(x1), "r"(x2), "r"(x3),
                       "r"(x4), [entry] "r"(entry), [argument] "r"(argument), [exit] "i"(SYS_exit)
                     : "memory");
    return x0;
}
