#include "unwind/expression.h"

#include "arch/unwind.h"
#include "base/system.h"

enum operation {
    OP_DEREF = 0x06,
    OP_CONST1U = 0x08, /* Then the signed one, and so on for 2, 4 and 8 bytes. */
    OP_CONST8S = 0x0f,
    OP_CONSTU = 0x10,
    OP_CONSTS = 0x11,
    OP_DUP = 0x12,
    OP_DROP = 0x13,
    OP_AND = 0x1a,
    OP_MINUS = 0x1c,
    OP_MUL = 0x1e,
    OP_OR = 0x21,
    OP_PLUS = 0x22,
    OP_PLUS_UCONST = 0x23,
    OP_SHL = 0x24,
    OP_SHR = 0x25,
    OP_EQ = 0x29,
    OP_GE = 0x2a,
    OP_GT = 0x2b,
    OP_LE = 0x2c,
    OP_LT = 0x2d,
    OP_NE = 0x2e,
    OP_LIT0 = 0x30,
    OP_LIT31 = 0x4f,
    OP_BREG0 = 0x70,
    OP_BREG31 = 0x8f,
    OP_BREGX = 0x92,
};

/* Any fault overruns `code`, which ends the run. There are no jumps, so it does end. */
struct machine {
    struct cursor code;
    uint64_t stack[8];
    size_t depth;
};

bool register_value(struct unwind_cursor *cursor, uint64_t number, uintptr_t *value)
{
    if (number == ARCH_DWARF_SP)
        *value = cursor->sp;
    else if (number == ARCH_DWARF_FP)
        *value = cursor->fp;
    else if (number == ARCH_DWARF_BASE)
        *value = cursor->base;
    else if (number == ARCH_DWARF_PC)
        *value = cursor->pc;
    else
        return cursor->context && number < ARCH_DWARF_PC &&
               stack_read(&cursor->stack, cursor->context + arch_context_offset((size_t)number),
                          value);
    return true;
}

static void push(struct machine *machine, uint64_t value)
{
    if (machine->depth == COUNT_OF(machine->stack))
        machine->code.overrun = true;
    else
        machine->stack[machine->depth++] = value;
}

static uint64_t pop(struct machine *machine)
{
    machine->code.overrun |= machine->depth == 0;
    return machine->depth ? machine->stack[--machine->depth] : 0;
}

static uint64_t combine(struct machine *machine, uint64_t operation)
{
    const uint64_t right = pop(machine), left = pop(machine);
    switch (operation) {
    case OP_AND:
        return left & right;
    case OP_OR:
        return left | right;
    case OP_PLUS:
        return left + right;
    case OP_MINUS:
        return left - right;
    case OP_MUL:
        return left * right;
    case OP_SHL:
        return right < 64 ? left << right : 0;
    case OP_SHR:
        return right < 64 ? left >> right : 0;
    case OP_EQ:
        return left == right;
    case OP_NE:
        return left != right;
    case OP_GE:
        return (int64_t)left >= (int64_t)right;
    case OP_GT:
        return (int64_t)left > (int64_t)right;
    case OP_LE:
        return (int64_t)left <= (int64_t)right;
    case OP_LT:
        return (int64_t)left < (int64_t)right;
    default:
        machine->code.overrun = true;
        return 0;
    }
}

static void run(struct machine *machine, struct unwind_cursor *cursor, uint64_t operation)
{
    struct cursor *code = &machine->code;
    uintptr_t value = 0;
    if (operation >= OP_LIT0 && operation <= OP_LIT31) {
        value = operation - OP_LIT0;
    } else if ((operation >= OP_BREG0 && operation <= OP_BREG31) || operation == OP_BREGX) {
        const uint64_t number = operation == OP_BREGX ? cursor_uleb128(code) : operation - OP_BREG0;
        code->overrun |= !register_value(cursor, number, &value);
        value += cursor_sleb128(code);
    } else if (operation >= OP_CONST1U && operation <= OP_CONST8S) {
        const size_t size = (size_t)1 << (operation - OP_CONST1U) / 2;
        value = operation % 2 ? cursor_int(code, size) : cursor_uint(code, size);
    } else if (operation == OP_CONSTU || operation == OP_CONSTS) {
        value = cursor_leb128(code, operation == OP_CONSTS);
    } else if (operation == OP_PLUS_UCONST) {
        value = pop(machine);
        value += cursor_uleb128(code);
    } else if (operation == OP_DEREF) {
        const bool is_read = stack_read(&cursor->stack, pop(machine), &value);
        code->overrun |= !is_read;
    } else if (operation == OP_DUP) {
        value = pop(machine);
        push(machine, value);
    } else if (operation == OP_DROP) {
        pop(machine);
        return;
    } else {
        value = combine(machine, operation);
    }
    push(machine, value);
}

bool expression_value(struct unwind_cursor *cursor, struct cursor at, uintptr_t first,
                      uintptr_t *value)
{
    struct machine machine = {.stack = {first}, .depth = 1};
    machine.code = cursor_span(&at, cursor_uleb128(&at));
    while (cursor_left(&machine.code))
        run(&machine, cursor, cursor_uint(&machine.code, 1));
    *value = pop(&machine);
    return !machine.code.overrun;
}
