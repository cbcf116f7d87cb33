/* unwind.h: frames on aarch64. See arch/unwind.h. */
#pragma once

enum {
    ARCH_DWARF_BASE = 19,
    ARCH_DWARF_FP = 29,
    ARCH_DWARF_LINK = 30,
    ARCH_DWARF_SP = 31,
    ARCH_DWARF_PC = 32,
    ARCH_PUSHED_BY_CALL = 0,
    ARCH_SIGNAL_CONTEXT = sizeof(siginfo_t),
    ARCH_SIGRETURN_SIZE = 8,
    ARCH_SIGRETURN_SECOND = 4,
    ARCH_LONGEST_CALL = 4,
    ARCH_DIRECT_CALL = 4,
    ARCH_LONGEST_INSTRUCTION = 4,
};

/* The kernel saves x0 to x30, sp and pc, in DWARF's order. */
static inline size_t arch_context_offset(size_t number)
{
    return offsetof(ucontext_t, uc_mcontext.regs) + number * sizeof(uint64_t);
}

static inline uint32_t arch_instruction(const uint8_t *code)
{
    return code[0] | (uint32_t)code[1] << 8 | (uint32_t)code[2] << 16 | (uint32_t)code[3] << 24;
}

static inline bool arch_is_sigreturn(const uint8_t *code)
{
    /* mov x8, #139; svc 0 */
    return arch_instruction(code) == 0xd2801168 && arch_instruction(code + 4) == 0xd4000001;
}

static inline bool arch_ends_with_call(const uint8_t *code)
{
    /* bl; or blr, with or without authentication. */
    const uint32_t instruction = arch_instruction(code);
    return (instruction & 0xfc000000) == 0x94000000 || (instruction & 0xfefff000) == 0xd63f0000;
}
