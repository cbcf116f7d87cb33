/* quick_decode.h: a shortcut for decoding whole programs. It takes the nine instructions in ten
 * that have no prefix but REX, in two table lookups. */
#pragma once
#include "../instruction.h"

enum { QUICK_READ_AHEAD = 16 };

struct quick_tables {
    /* By REX.W, 0f and the opcode. */
    struct quick_opcode {
        uint8_t size; /* With the immediate; 0 if it is left to instruction_decode. */
        uint8_t immediate, kind;
        uint8_t operand_mask; /* Zero unless it has a ModRM byte. */
    } opcodes[4 * 256];
    /* By ModRM and the base in the byte after it. */
    uint8_t operands[256 * 8];
};

/* In `operands`. */
enum { QUICK_SIZE = 0x0f, QUICK_RELATIVE = 0x10, QUICK_ABSOLUTE = 0x20 };

void quick_tables_fill(struct quick_tables *tables);

/* Gives only the length, the kind, the target, and the traits that say what that is. Instructions
 * with other traits it leaves alone, but for those that use the red zone. */
static inline bool quick_decode(const struct quick_tables *tables, const uint8_t *bytes,
                                uint64_t address, struct instruction *out)
{
    enum { XBEGIN = 0xf8c7 };
    uint64_t word;
    __builtin_memcpy(&word, bytes, sizeof word);
    const unsigned has_rex = (word & 0xf0) == 0x40, is_wide = (word & 0xf8) == 0x48;
    word = has_rex ? word >> 8 : word;
    const unsigned is_escaped = (word & 0xff) == 0x0f;
    word = is_escaped ? word >> 8 : word;
    const struct quick_opcode *opcode =
        &tables->opcodes[is_wide << 9 | is_escaped << 8 | (word & 0xff)];
    const unsigned operand = tables->operands[word >> 8 & 0x7ff] & opcode->operand_mask;
    if (!opcode->size || (word & 0xffff) == XBEGIN)
        return false;
    const unsigned length = has_rex + opcode->size + (operand & QUICK_SIZE);
    *out = (struct instruction){.length = (uint8_t)length, .kind = opcode->kind};
    if (!((opcode->kind | (opcode->immediate & 4)) | (operand & ~(unsigned)QUICK_SIZE)))
        return true;
    int32_t field;
    const unsigned after_field = operand > QUICK_SIZE ? opcode->immediate : 0;
    if (opcode->immediate == 4 || operand > QUICK_SIZE)
        __builtin_memcpy(&field, bytes + length - after_field - sizeof field, sizeof field);
    else
        field = (int8_t)bytes[length - 1];
    const bool is_distance = opcode->kind || operand & QUICK_RELATIVE;
    out->target = (uint64_t)field + (is_distance ? address + length : 0);
    out->traits = opcode->kind ? 0 : is_distance ? INSTRUCTION_RELATIVE : INSTRUCTION_CONSTANT;
    return true;
}
