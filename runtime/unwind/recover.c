#include "unwind/recover.h"

#include "arch/unwind.h"
#include "unwind/tables.h"

enum { WORD = sizeof(uintptr_t), LONGEST_PROLOGUE = 32, LONGEST_SEARCH = 1 << 18 };

static const struct unwind_tables *tables_at(uintptr_t address)
{
    return unwind_tables_of(module_known_at(address));
}

/* How far the prologue moves the stack pointer below the frame pointer. */
static uintptr_t fixed_size(uintptr_t function, uintptr_t pc)
{
    const struct unwind_tables *tables = tables_at(function);
    int64_t size = 0;
    uint8_t bytes[ARCH_LONGEST_INSTRUCTION];
    struct instruction instruction;
    for (uintptr_t at = function, count = 0; at < pc && count < LONGEST_PROLOGUE; count++) {
        if (!code_read(tables, at, bytes, sizeof bytes) ||
            !instruction_decode(bytes, sizeof bytes, at, &instruction) ||
            (size > 0 && instruction.kind != INSTRUCTION_PLAIN))
            break;
        const struct stack_effect effect = arch_stack_effect(bytes, &instruction);
        size = effect.fp_from_sp ? effect.offsets[STACK_FP] : size - effect.sp_change;
        at += instruction.length;
    }
    return size > 0 ? (uintptr_t)size : 0;
}

/* Whether the call before this return address is known to be of some other function. */
static bool calls_elsewhere(const struct unwind_tables *tables, uintptr_t return_address,
                            uintptr_t function)
{
    uint8_t bytes[ARCH_DIRECT_CALL];
    struct instruction call;
    const uintptr_t at = return_address - sizeof bytes;
    /* A call into another module goes through the PLT. */
    return tables == tables_at(function) && code_read(tables, at, bytes, sizeof bytes) &&
           instruction_decode(bytes, sizeof bytes, at, &call) && call.kind == INSTRUCTION_CALL &&
           call.target != function;
}

uintptr_t recover_frame_pointer(struct stack_memory *stack, uintptr_t sp, uintptr_t pc,
                                const struct rule *rule)
{
    /* It is further up only after alloca or realignment, where old return addresses may lie. */
    const uintptr_t function = pc - rule->before, expected = sp + fixed_size(function, pc);
    const uintptr_t slot_offset = (uintptr_t)rule->cfa_offset - rule->return_depth;
    for (uintptr_t fp = expected, word;
         fp - expected < LONGEST_SEARCH && stack_read(stack, fp + slot_offset, &word); fp += WORD) {
        const uintptr_t address = arch_plain_address(word);
        const struct unwind_tables *tables = tables_at(address);
        if (!tables || !range_has(tables->code, address))
            continue;
        if (follows_call(tables, address)
                ? fp == expected || !calls_elsewhere(tables, address, function)
                : fp == expected)
            return fp;
    }
    return 0;
}
