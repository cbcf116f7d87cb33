/* machine.h: what the runtime needs to know about aarch64. See arch/arch.h. */
#pragma once

enum {
    ARCH_ELF_MACHINE = EM_AARCH64,
    ARCH_RELOC_JUMP_SLOT = R_AARCH64_JUMP_SLOT,
    ARCH_RELOC_GOT = R_AARCH64_GLOB_DAT,
    ARCH_RELOC_POINTER = R_AARCH64_ABS64,
    ARCH_FRAME_RECORDS = 1,
    ARCH_ADDS_TO_MEMORY = 0,
};

static inline long arch_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    register long x8 __asm__("x8") = number;
    register long x0 __asm__("x0") = a;
    register long x1 __asm__("x1") = b;
    register long x2 __asm__("x2") = c;
    register long x3 __asm__("x3") = d;
    register long x4 __asm__("x4") = e;
    register long x5 __asm__("x5") = f;
    __asm__ volatile("svc 0"
                     : "+r"(x0)
                     : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                     : "memory");
    return x0;
}

static inline uintptr_t arch_thread_pointer(void)
{
    uintptr_t pointer;
    __asm__ volatile("mrs %0, tpidr_el0" : "=r"(pointer));
    return pointer;
}

static inline bool arch_has_tls(void)
{
    return arch_thread_pointer() != 0;
}

#define arch_add_unsplit(counter, amount)                                                          \
    ((void)__atomic_fetch_add(counter, amount, __ATOMIC_RELAXED))

static inline uintptr_t arch_plain_address(uintptr_t return_address)
{
    /* xpaclri strips pointer authentication, and is a no-op on processors without it. */
    register uintptr_t link __asm__("x30") = return_address;
    __asm__("hint 7" : "+r"(link));
    return link;
}

static inline struct registers arch_registers(const ucontext_t *context)
{
    const mcontext_t *saved = &context->uc_mcontext;
    return (struct registers){
        .pc = saved->pc, .sp = saved->sp, .fp = saved->regs[29], .link = saved->regs[30]};
}

static inline enum last_syscall arch_last_syscall(const ucontext_t *context)
{
    const uint32_t svc = 0xd4000001;
    const uintptr_t pc = context->uc_mcontext.pc;
    /* The word before a page's first may not be mapped. */
    if (pc % 4096 == 0 || ((const uint32_t *)pc)[-1] != svc)
        return SYSCALL_NONE;
    return context->uc_mcontext.regs[8] == SYS_rt_sigprocmask ? SYSCALL_SIGPROCMASK : SYSCALL_OTHER;
}

static inline uintptr_t arch_interrupted_sp(uintptr_t return_slot)
{
    /* A handler returns to "mov x8, #139; svc 0". */
    const uintptr_t *record = (const uintptr_t *)return_slot - 1;
    const uint32_t *code = (const uint32_t *)arch_plain_address(record[1]);
    if (code[0] != 0xd2801168 || code[1] != 0xd4000001)
        return 0;
    /* Its record leads to one that the kernel made, at the very top of the signal's frame. */
    return record[0] + 2 * sizeof(uintptr_t);
}

static inline uintptr_t arch_jump_word(const uintptr_t *jump_buffer)
{
    return jump_buffer[13];
}
