/* unwind.h: what the unwinder needs to know about the machine. Each defines:
 *
 *   ARCH_DWARF_*          DWARF's numbers of registers. BASE is the one that is followed besides
 * the stack and frame pointers; LINK is 0 where calls push their return address ARCH_SIGNAL_CONTEXT
 * how far above the stack pointer of a signal's trampoline its ucontext_t is arch_context_offset
 * where in a ucontext_t a register up to ARCH_DWARF_PC is arch_is_sigreturn     whether
 * ARCH_SIGRETURN_SIZE bytes are that trampoline, whose second instruction is at
 * ARCH_SIGRETURN_SECOND arch_ends_with_call   whether ARCH_LONGEST_CALL bytes may end with a call
 */
#pragma once
#include "arch/arch.h"
#include "arch/instruction.h"

enum stack_register { STACK_FP, STACK_LINK, STACK_REGISTERS };

/* What an instruction does to the stack, in the order of the fields. Zero is nothing. */
struct stack_effect {
    bool sp_from_fp, sp_lost;
    int32_t sp_change;
    bool stores[STACK_REGISTERS], loads[STACK_REGISTERS];
    int32_t offsets[STACK_REGISTERS]; /* From the stack pointer, for those. */
    int32_t later_sp_change;
    bool fp_from_sp; /* Plus offsets[STACK_FP]. */
};

/* It knows what compilers put in prologues and epilogues. */
struct stack_effect arch_stack_effect(const uint8_t *bytes, const struct instruction *instruction);

#if defined(__x86_64__)
#include "arch/x86_64/unwind.h"
#else
#include "arch/aarch64/unwind.h"
#endif
