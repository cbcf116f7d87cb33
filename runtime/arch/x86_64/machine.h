/* machine.h: what the runtime needs to know about x86-64. See arch/arch.h. */
#pragma once

enum {
    ARCH_ELF_MACHINE = EM_X86_64,
    ARCH_RELOC_JUMP_SLOT = R_X86_64_JUMP_SLOT,
    ARCH_RELOC_GOT = R_X86_64_GLOB_DAT,
    ARCH_RELOC_POINTER = R_X86_64_64,
    ARCH_FRAME_RECORDS = 0, /* Optimised code uses rbp as it likes. */
    ARCH_ADDS_TO_MEMORY = 1,
};

static inline long arch_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    register long r10 __asm__("r10") = d;
    register long r8 __asm__("r8") = e;
    register long r9 __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
}

static inline uintptr_t arch_thread_pointer(void)
{
    uintptr_t pointer;
    __asm__ volatile("mov %%fs:0, %0" : "=r"(pointer));
    return pointer;
}

static inline bool arch_has_tls(void)
{
    enum { GET_FS = 0x1003 };
    uintptr_t base = 0;
    return arch_syscall(SYS_arch_prctl, GET_FS, (long)&base, 0, 0, 0, 0) != 0 || base != 0;
}

/* One instruction cannot be split by a signal, and needs no lock prefix for that. */
#define arch_add_unsplit(counter, amount)                                                          \
    __asm__ volatile("addq %1, %0" : "+m"(*(counter)) : "er"(amount))

static inline uintptr_t arch_plain_address(uintptr_t return_address)
{
    return return_address;
}

static inline struct registers arch_registers(const ucontext_t *context)
{
    const greg_t *saved = context->uc_mcontext.gregs;
    return (struct registers){.pc = (uintptr_t)saved[REG_RIP],
                              .sp = (uintptr_t)saved[REG_RSP],
                              .fp = (uintptr_t)saved[REG_RBP]};
}

static inline enum last_syscall arch_last_syscall(const ucontext_t *context)
{
    /* The instruction leaves its return address in rcx; a restarted one is about to run again. */
    const greg_t *saved = context->uc_mcontext.gregs;
    if (saved[REG_RCX] != saved[REG_RIP] && saved[REG_RCX] != saved[REG_RIP] + 2)
        return SYSCALL_NONE;
    /* The number is gone, but no other call has these arguments and result. */
    const bool unblocks = (int)saved[REG_RDI] == SIG_UNBLOCK || (int)saved[REG_RDI] == SIG_SETMASK;
    return unblocks && saved[REG_R10] == 8 && saved[REG_RAX] == 0 ? SYSCALL_SIGPROCMASK
                                                                  : SYSCALL_OTHER;
}

static inline uintptr_t arch_interrupted_sp(uintptr_t return_slot)
{
    /* A handler returns to "mov $15, %rax; syscall", with the kernel's frame above. */
    static const uint8_t sigreturn[] = {0x48, 0xc7, 0xc0, 0x0f, 0, 0, 0, 0x0f, 0x05};
    const uint8_t *code = *(const uint8_t *const *)return_slot;
    for (size_t i = 0; i < sizeof sigreturn; i++)
        if (code[i] != sigreturn[i])
            return 0;
    return arch_registers((const ucontext_t *)(return_slot + sizeof(uintptr_t))).sp;
}

static inline uintptr_t arch_jump_word(const uintptr_t *jump_buffer)
{
    const uintptr_t word = jump_buffer[6];
#ifdef __GLIBC__
    return word >> 17 | word << 47;
#else
    return word;
#endif
}
