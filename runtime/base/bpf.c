#include "base/bpf.h"

#include <string.h>

/* An instruction's code is a class, an operation or mode, and a source. */
enum { CLASS = 0x07, LOAD = 0, LOAD_X, STORE, STORE_X, ARITHMETIC, JUMP, RETURN, TRANSFER };
enum { MODE = 0xe0, IMMEDIATE = 0, ABSOLUTE = 0x20, MEMORY = 0x60, LENGTH = 0x80 };
enum { FROM_X = 0x08, RETURN_A = 0x10, X_TO_A = 0x80 };
enum { ADD, SUBTRACT, MULTIPLY, DIVIDE, OR, AND, SHIFT_LEFT, SHIFT_RIGHT, NEGATE, XOR = 10 };
enum { ALWAYS, IF_EQUAL, IF_GREATER, IF_NOT_LESS, IF_ANY_BIT };
enum { KILL = 0, FAIL = 0x50000, LOG = 0x7ffc0000, ALLOW = 0x7fff0000, ACTION_SHIFT = 16 };
enum { SCRATCH_WORDS = 16, INPUT_WORDS = sizeof(struct system_request) / sizeof(uint32_t) };

/* AUDIT_ARCH_*: 64 bits, little-endian. */
#define ARCHITECTURE (0xc0000000U | ARCH_ELF_MACHINE)

struct machine {
    uint32_t a, x, scratch[SCRATCH_WORDS];
    uint32_t input[INPUT_WORDS];
};

static uint32_t load(const struct machine *machine, const struct bpf_instruction *instruction)
{
    switch (instruction->code & MODE) {
    case ABSOLUTE:
        return machine->input[instruction->operand / sizeof(uint32_t) % INPUT_WORDS];
    case MEMORY:
        return machine->scratch[instruction->operand % SCRATCH_WORDS];
    case LENGTH:
        return sizeof machine->input;
    default:
        return instruction->operand;
    }
}

static uint32_t calculate(unsigned operation, uint32_t a, uint32_t b)
{
    switch (operation) {
    case ADD:
        return a + b;
    case SUBTRACT:
        return a - b;
    case MULTIPLY:
        return a * b;
    case DIVIDE:
        return a / b;
    case OR:
        return a | b;
    case AND:
        return a & b;
    case SHIFT_LEFT:
        return a << (b & 31);
    case SHIFT_RIGHT:
        return a >> (b & 31);
    case NEGATE:
        return -a;
    default:
        return a ^ b;
    }
}

static uint32_t distance(const struct bpf_instruction *jump, uint32_t a, uint32_t b)
{
    const unsigned test = jump->code >> 4;
    if (test == ALWAYS)
        return jump->operand;
    const bool holds = test == IF_EQUAL      ? a == b
                       : test == IF_GREATER  ? a > b
                       : test == IF_NOT_LESS ? a >= b
                                             : (a & b) != 0;
    return holds ? jump->skip_if_true : jump->skip_if_false;
}

static uint32_t run(const struct bpf_program *program, struct machine *machine)
{
    for (size_t at = 0; at < program->length; at++) {
        const struct bpf_instruction *instruction = &program->instructions[at];
        const unsigned code = instruction->code;
        const uint32_t source = code & FROM_X ? machine->x : instruction->operand;
        switch (code & CLASS) {
        case LOAD:
            machine->a = load(machine, instruction);
            break;
        case LOAD_X:
            machine->x = load(machine, instruction);
            break;
        case STORE:
        case STORE_X:
            machine->scratch[instruction->operand % SCRATCH_WORDS] =
                (code & CLASS) == STORE ? machine->a : machine->x;
            break;
        case ARITHMETIC:
            if (code >> 4 == DIVIDE && source == 0)
                return KILL;
            machine->a = calculate(code >> 4, machine->a, source);
            break;
        case JUMP:
            at += distance(instruction, machine->a, source);
            break;
        case RETURN:
            return code & RETURN_A ? machine->a : instruction->operand;
        default:
            machine->a = machine->x = code & X_TO_A ? machine->x : machine->a;
        }
    }
    return KILL;
}

static uint32_t action_for(const struct bpf_program *program, const struct system_request *request)
{
    struct system_request whole = *request;
    whole.architecture = ARCHITECTURE;
    whole.pc = (uintptr_t)bpf_allows;
    struct machine machine = {0};
    memcpy(machine.input, &whole, sizeof whole);
    return run(program, &machine) >> ACTION_SHIFT << ACTION_SHIFT;
}

static bool lets_through(uint32_t action)
{
    return action == ALLOW || action == LOG;
}

bool bpf_allows(const struct bpf_program *program, const struct system_request *request)
{
    return lets_through(action_for(program, request));
}

bool bpf_spares(const struct bpf_program *program, const struct system_request *request)
{
    const uint32_t action = action_for(program, request);
    return lets_through(action) || action == FAIL;
}

static const struct bpf_instruction strict_instructions[] = {
    {LOAD | ABSOLUTE, 0, 0, offsetof(struct system_request, number)},
    {JUMP | IF_EQUAL << 4, 4, 0, SYS_read},
    {JUMP | IF_EQUAL << 4, 3, 0, SYS_write},
    {JUMP | IF_EQUAL << 4, 2, 0, SYS_exit},
    {JUMP | IF_EQUAL << 4, 1, 0, SYS_rt_sigreturn},
    {RETURN, 0, 0, KILL},
    {RETURN, 0, 0, ALLOW},
};

const struct bpf_program strict_mode = {sizeof strict_instructions / sizeof *strict_instructions,
                                        strict_instructions};
