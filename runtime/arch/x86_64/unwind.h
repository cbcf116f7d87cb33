/* unwind.h: frames on x86-64. See arch/unwind.h. */
#pragma once

enum {
    ARCH_DWARF_BASE = 3, /* rbx, by which the loader's lazy binder finds its frame. */
    ARCH_DWARF_FP = 6,
    ARCH_DWARF_SP = 7,
    ARCH_DWARF_PC = 16,
    ARCH_DWARF_LINK = 0,
    ARCH_PUSHED_BY_CALL = 8,
    ARCH_SIGNAL_CONTEXT = 0,
    ARCH_SIGRETURN_SIZE = 9,
    ARCH_SIGRETURN_SECOND = 7,
    ARCH_LONGEST_CALL = 7, /* Without prefixes. */
    ARCH_DIRECT_CALL = 5,
    ARCH_LONGEST_INSTRUCTION = 15,
};

static inline size_t arch_context_offset(size_t number)
{
    static const uint8_t places[] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                                     REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                     REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
    return offsetof(ucontext_t, uc_mcontext.gregs) + places[number] * sizeof(greg_t);
}

static inline bool arch_is_sigreturn(const uint8_t *code)
{
    /* mov $15, %rax; syscall */
    static const uint8_t sigreturn[ARCH_SIGRETURN_SIZE] = {0x48, 0xc7, 0xc0, 0x0f, 0,
                                                           0,    0,    0x0f, 0x05};
    for (size_t i = 0; i < sizeof sigreturn; i++)
        if (code[i] != sigreturn[i])
            return false;
    return true;
}

static inline bool arch_ends_with_call(const uint8_t *code)
{
    const uint8_t *end = code + ARCH_LONGEST_CALL;
    for (const uint8_t *call = code; call + 2 <= end; call++) {
        /* An indirect call is ff /2, as long as its ModRM and SIB bytes say. */
        const unsigned mode = call[1] >> 6, operand = call[1] & 7;
        const bool has_sib = mode != 3 && operand == 4;
        const unsigned base = has_sib && call + 2 < end ? call[2] & 7 : operand;
        const unsigned displacement = mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0;
        if (call[0] == 0xff && (call[1] >> 3 & 7) == 2 && end - call == 2 + has_sib + displacement)
            return true;
    }
    return end[-5] == 0xe8;
}
