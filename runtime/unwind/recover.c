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

uintptr_t direct_call_before(uintptr_t return_address)
{
    const struct unwind_tables *tables = tables_at(return_address);
    uint8_t bytes[ARCH_DIRECT_CALL];
    struct instruction call;
    const uintptr_t at = return_address - sizeof bytes;
    const bool is_direct = tables && code_read(tables, at, bytes, sizeof bytes) &&
                           instruction_decode(bytes, sizeof bytes, at, &call) &&
                           call.kind == INSTRUCTION_CALL;
    return is_direct ? call.target : 0;
}

static bool may_call(const struct unwind_tables *tables, uintptr_t return_address,
                     uintptr_t function)
{
    const uintptr_t target = direct_call_before(return_address);
    /* A call into another module goes through the PLT. */
    return follows_call(tables, return_address) &&
           (!target || target == function || tables != tables_at(function));
}

struct frame_search frame_search_start(uintptr_t sp, uintptr_t pc, const struct rule *rule)
{
    const uintptr_t function = pc - rule->before;
    const struct frame_shape shape = shape_of(function, pc);
    const uintptr_t first = sp + (uintptr_t)(shape.fixed_size > 0 ? shape.fixed_size : 0);
    return (struct frame_search){.function = function,
                                 .first = first,
                                 .next = first,
                                 .return_offset = (uintptr_t)rule->cfa_offset - rule->return_depth,
                                 .may_be_larger = shape.may_be_larger};
}

uintptr_t frame_search_next(struct frame_search *search, struct stack_memory *stack)
{
    uintptr_t word;
    while (search->next - search->first < LONGEST_SEARCH &&
           stack_read(stack, search->next + search->return_offset, &word)) {
        const uintptr_t fp = search->next;
        search->next += WORD;
        const uintptr_t address = arch_plain_address(word);
        const struct unwind_tables *tables = tables_at(address);
        if (tables && range_has(tables->code, address) &&
            (frame_search_is_sure(search, fp) || may_call(tables, address, search->function)))
            return fp;
    }
    return 0;
}
