/* arch.h: the little of the first release's arch.h that its hooks use. */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>

void arch_call_saving_vectors(void (*function)(void));

static inline bool arch_has_tls(void)
{
    uintptr_t base = 0;
#ifdef __x86_64__
    enum { GET_FS = 0x1003 };
    long result = SYS_arch_prctl;
    __asm__ volatile("syscall" : "+a"(result) : "D"(GET_FS), "S"(&base) : "rcx", "r11", "memory");
    return result != 0 || base != 0;
#else
    __asm__ volatile("mrs %0, tpidr_el0" : "=r"(base));
    return base != 0;
#endif
}

static inline uintptr_t arch_plain_address(uintptr_t return_address)
{
#ifdef __x86_64__
    return return_address;
#else
    register uintptr_t link __asm__("x30") = return_address;
    __asm__("hint 7" : "+r"(link));
    return link;
#endif
}
