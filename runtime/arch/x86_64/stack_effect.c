#include "arch/unwind.h"
#include "cursor.h"

enum { WORD = 8, RSP = 4, RBP = 5, REX_B = 1, REX_R = 4 };

static struct stack_effect pop(bool is_fp)
{
    return (struct stack_effect){.loads = {[STACK_FP] = is_fp}, .later_sp_change = WORD};
}

/* The signed number that ends the instruction. */
static int32_t last_field(const uint8_t *bytes, const struct instruction *instruction, size_t size)
{
    struct cursor in = cursor_over(bytes + instruction->length - size, size);
    return (int32_t)cursor_int(&in, size);
}

static struct stack_effect with_operands(const uint8_t *bytes,
                                         const struct instruction *instruction, unsigned rex)
{
    const unsigned opcode = bytes[instruction->opcode_at], modrm = bytes[instruction->modrm_at];
    const unsigned mode = modrm >> 6, extension = modrm >> 3 & 7;
    const unsigned reg = extension | (rex & REX_R ? 8 : 0),
                   rm = (modrm & 7) | (rex & REX_B ? 8 : 0);
    const bool rm_is_sp = mode == 3 && rm == RSP, rm_is_fp = mode == 3 && rm == RBP;
    const int32_t displacement =
        mode == 1 || mode == 2 ? last_field(bytes, instruction, mode == 1 ? 1 : 4) : 0;
    switch (opcode) {
    case 0x81: /* add, sub, and... of a constant. */
    case 0x83: {
        if (!rm_is_sp || extension == 7)
            break;
        const uint32_t amount = (uint32_t)last_field(bytes, instruction, opcode == 0x81 ? 4 : 1);
        return (struct stack_effect){.sp_lost = extension != 0 && extension != 5,
                                     .sp_change = (int32_t)(extension ? 0 - amount : amount)};
    }
    case 0x01: /* add, sub and mov to the r/m operand. */
    case 0x29:
    case 0x89:
        return (struct stack_effect){.sp_from_fp = rm_is_sp && opcode == 0x89 && reg == RBP,
                                     .sp_lost = rm_is_sp && !(opcode == 0x89 && reg == RBP),
                                     .fp_from_sp = rm_is_fp && opcode == 0x89 && reg == RSP};
    case 0x8b: /* mov to the register. */
        return (struct stack_effect){.sp_lost = reg == RSP};
    case 0x8d: /* lea */
        if (reg != RSP)
            break;
        return (struct stack_effect){.sp_from_fp = mode && rm == RBP,
                                     .sp_lost =
                                         !(mode && rm == RBP) &&
                                         !(rm == RSP && bytes[instruction->modrm_at + 1] == 0x24),
                                     .sp_change = displacement};
    case 0x8f:
        return pop(false);
    case 0xff:
        return (struct stack_effect){.sp_change = extension == 6 ? -WORD : 0};
    default:
        break;
    }
    return (struct stack_effect){0};
}

struct stack_effect arch_stack_effect(const uint8_t *bytes, const struct instruction *instruction)
{
    /* Only opcodes of one byte matter, so all that precedes one must be a plain prefix. */
    unsigned rex = 0;
    for (size_t i = 0; i < instruction->opcode_at; i++) {
        if (bytes[i] == 0x0f || bytes[i] == 0xc4 || bytes[i] == 0xc5 || bytes[i] == 0x62)
            return (struct stack_effect){0};
        rex = bytes[i] >> 4 == 4 ? bytes[i] : 0;
    }
    const unsigned opcode = bytes[instruction->opcode_at];
    const bool names_fp = opcode % 8 == RBP && !(rex & REX_B);
    if (opcode >> 3 == 0x50 >> 3)
        return (struct stack_effect){.sp_change = -WORD, .stores = {[STACK_FP] = names_fp}};
    if (opcode >> 3 == 0x58 >> 3 || opcode == 0x9d) /* pop, popf */
        return pop(opcode != 0x9d && names_fp);
    if (opcode == 0x68 || opcode == 0x6a || opcode == 0x9c) /* push of a constant, pushf */
        return (struct stack_effect){.sp_change = -WORD};
    if (opcode == 0xc9) /* leave */
        return (struct stack_effect){
            .sp_from_fp = true, .loads = {[STACK_FP] = true}, .later_sp_change = WORD};
    return instruction->modrm_at ? with_operands(bytes, instruction, rex)
                                 : (struct stack_effect){0};
}
