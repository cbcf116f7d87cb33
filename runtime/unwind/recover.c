#include "unwind/recover.h"

#include "arch/unwind.h"
#include "modules/modules.h"
#include "unwind/tables.h"

enum { WORD = sizeof(uintptr_t), LONGEST_READING = 4096, LONGEST_SEARCH = 1 << 18 };

static const struct unwind_tables *tables_at(uintptr_t address)
{
    return unwind_tables_of(module_known_at(address));
}

struct frame_shape {
    int64_t fixed_size; /* How far the prologue moves the stack pointer below the frame pointer. */
    bool may_be_larger; /* By alloca or realignment. */
};

static struct frame_shape shape_of(uintptr_t function, uintptr_t end)
{
    const struct unwind_tables *tables = tables_at(function);
    struct frame_shape shape = {0};
    bool in_prologue = true;
    uint8_t bytes[ARCH_LONGEST_INSTRUCTION];
    struct instruction instruction;
    for (uintptr_t at = function; at < end && at - function < LONGEST_READING;
         at += instruction.length) {
        if (!code_read(tables, at, bytes, sizeof bytes) ||
            !instruction_decode(bytes, sizeof bytes, at, &instruction))
            break;
        const struct stack_effect effect = arch_stack_effect(bytes, &instruction);
        in_prologue &= shape.fixed_size <= 0 || instruction.kind == INSTRUCTION_PLAIN;
        if (in_prologue)
            shape.fixed_size =
                effect.fp_from_sp ? effect.offsets[STACK_FP] : shape.fixed_size - effect.sp_change;
        shape.may_be_larger |= effect.sp_lost || (!in_prologue && effect.sp_change < 0);
    }
    return shape;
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
    const uintptr_t function = pc - rule->before;
    const struct frame_shape shape = shape_of(function, pc);
    const uintptr_t expected = sp + (uintptr_t)(shape.fixed_size > 0 ? shape.fixed_size : 0);
    const uintptr_t slot_offset = (uintptr_t)rule->cfa_offset - rule->return_depth;
    for (uintptr_t fp = expected, word;
         fp - expected < LONGEST_SEARCH && stack_read(stack, fp + slot_offset, &word); fp += WORD) {
        const uintptr_t address = arch_plain_address(word);
        const struct unwind_tables *tables = tables_at(address);
        if (!tables || !range_has(tables->code, address))
            continue;
        /* In the part of a frame that varies, old return addresses may lie. */
        if ((fp == expected && !shape.may_be_larger) ||
            (follows_call(tables, address) && !calls_elsewhere(tables, address, function)))
            return fp;
    }
    return 0;
}
