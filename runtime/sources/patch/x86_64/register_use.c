#include "sources/patch/x86_64/register_use.h"

/* Opcodes after 0f have ESCAPED added. All longer ones are UNKNOWN_OPCODE. */
enum { ESCAPED = 0x100, UNKNOWN_OPCODE = 0x200, NO_REGISTER = 16 };

/* The general registers that an instruction names, or NO_REGISTER. */
struct operands {
    unsigned opcode;
    unsigned reg, rm, base, index;
    unsigned third; /* In the opcode's low bits, or in a VEX prefix. */
};

static bool is_between(unsigned opcode, unsigned first, unsigned last)
{
    return opcode - first <= last - first;
}

static bool is_vector(unsigned opcode)
{
    const unsigned low = opcode - ESCAPED;
    return is_between(low, 0x10, 0x17) || is_between(low, 0x28, 0x2f) ||
           is_between(low, 0x50, 0x7f) || is_between(low, 0xc2, 0xc6) ||
           is_between(low, 0xd0, 0xff);
}

/* Whether the reg field is more of the opcode. */
static bool is_group(unsigned opcode)
{
    return is_between(opcode, 0x80, 0x83) || is_between(opcode, 0xc0, 0xdf) ||
           is_between(opcode, 0xf6, 0xff) || opcode == 0x8f ||
           is_between(opcode - ESCAPED, 0x18, 0x1f) || is_between(opcode - ESCAPED, 0x90, 0x9f) ||
           opcode == ESCAPED + 0xba;
}

/* push, pop, xchg, mov of a constant, and bswap. */
static bool holds_register(unsigned opcode)
{
    return is_between(opcode, 0x50, 0x5f) || is_between(opcode, 0x90, 0x97) ||
           is_between(opcode, 0xb0, 0xbf) || is_between(opcode - ESCAPED, 0xc8, 0xcf);
}

/* Only these mean what they do after 0f: kmov, for one, has the opcode of setcc. */
static unsigned after_vex(unsigned opcode)
{
    return is_vector(ESCAPED + opcode) ? ESCAPED + opcode : UNKNOWN_OPCODE;
}

/* Sets `opcode` and `third`. Returns the bits R, X and B, as REX has them. */
static unsigned read_opcode(const uint8_t *bytes, unsigned opcode_at, struct operands *out)
{
    unsigned extension = 0;
    out->opcode = bytes[opcode_at];
    for (unsigned at = 0; at < opcode_at; at++) {
        const unsigned byte = bytes[at], inverted = ~(unsigned)bytes[at + 1];
        if (byte == 0xc5) {
            out->opcode = after_vex(out->opcode);
            return inverted >> 5 & 4;
        }
        if (byte == 0xc4 || byte == 0x62 || byte == 0x8f) {
            const bool is_escaped = byte == 0xc4 && (~inverted & 0x1f) == 1;
            out->opcode = is_escaped ? after_vex(out->opcode) : UNKNOWN_OPCODE;
            out->third = is_escaped ? NO_REGISTER : ~(unsigned)bytes[at + 2] >> 3 & 15;
            return inverted >> 5 & 7;
        }
        if (byte == 0x0f) {
            out->opcode = at + 1 == opcode_at ? ESCAPED + out->opcode : UNKNOWN_OPCODE;
            break;
        }
        extension = byte >> 4 == 4 ? byte & 7 : 0;
    }
    if (holds_register(out->opcode))
        out->third = (out->opcode & 7) | (extension & 1) << 3;
    return extension;
}

static struct operands read_operands(const uint8_t *bytes, const struct instruction *instruction)
{
    enum { IN_REGISTER = 3, BY_SIB = 4, NO_BASE = 5 };
    struct operands out = {0, NO_REGISTER, NO_REGISTER, NO_REGISTER, NO_REGISTER, NO_REGISTER};
    const unsigned extension = read_opcode(bytes, instruction->opcode_at, &out);
    if (!instruction->modrm_at)
        return out;
    const unsigned modrm = bytes[instruction->modrm_at], mode = modrm >> 6;
    const bool has_sib = mode != IN_REGISTER && (modrm & 7) == BY_SIB;
    const unsigned last = bytes[instruction->modrm_at + has_sib];
    const unsigned low = (last & 7) | (extension & 1) << 3, escaped = out.opcode - ESCAPED;
    if (!is_group(out.opcode) && (!is_vector(out.opcode) || escaped == 0xc3))
        out.reg = (modrm >> 3 & 7) | (extension & 4) << 1;
    if (has_sib)
        out.index = (last >> 3 & 7) | (extension & 2) << 2;
    if (mode != IN_REGISTER && (mode != 0 || (last & 7) != NO_BASE))
        out.base = low;
    /* cvtsi2sd, movq and pinsrw take a general register into a vector. */
    if (mode == IN_REGISTER &&
        (!is_vector(out.opcode) || escaped == 0x2a || escaped == 0x6e || escaped == 0xc4))
        out.rm = low;
    return out;
}

/* The register that it only writes. To write a part ends the old value's life as surely. */
static unsigned *written(struct operands *of)
{
    const unsigned opcode = of->opcode;
    if ((opcode == 0x31 || opcode == 0x33) && of->reg == of->rm) { /* xor with itself */
        of->rm = NO_REGISTER;
        return &of->reg;
    }
    if (is_between(opcode, 0x58, 0x5f) || is_between(opcode, 0xb8, 0xbf))
        return &of->third;
    if (opcode == 0x89 || opcode == 0xc7)
        return &of->rm;
    /* Without REX, the byte registers from 4 on are the second bytes of those before. */
    if ((opcode == 0x88 || is_between(opcode - ESCAPED, 0x90, 0x9f)) && of->rm != RBP)
        return &of->rm;
    if (is_between(opcode, 0xb0, 0xb7) && of->third != RBP)
        return &of->third;
    /* mov, lea, movsxd, imul by a constant, movzx and movsx. */
    if (opcode == 0x8b || opcode == 0x8d || opcode == 0x63 || opcode == 0x69 || opcode == 0x6b ||
        (opcode & ~9U) == ESCAPED + 0xb6)
        return &of->reg;
    return NULL;
}

static bool may_read_unnamed(const struct instruction *instruction, const struct operands *of,
                             unsigned number)
{
    const unsigned opcode = of->opcode;
    /* leave; cmpxchg16b and xlat */
    if (number != RAX)
        return number == RBP ? opcode == 0xc9
                             : number == RBX && (opcode == ESCAPED + 0xc7 || opcode == 0xd7);
    if (instruction->modrm_at) /* mul, div and cmpxchg */
        return opcode == 0xf7 || opcode == ESCAPED + 0xb1 || opcode == ESCAPED + 0xc7;
    return !instruction_is_direct(instruction) && !is_between(opcode, 0x50, 0x5f) &&
           !is_between(opcode, 0xb0, 0xbf);
}

enum register_use register_use(const uint8_t *bytes, const struct instruction *instruction,
                               unsigned number)
{
    if (instruction->traits & (INSTRUCTION_FILLER | INSTRUCTION_LANDING))
        return USE_NONE;
    struct operands operands = read_operands(bytes, instruction);
    if (instruction->kind != INSTRUCTION_PLAIN && operands.rm == number)
        return USE_DESTINATION;
    unsigned *destination = written(&operands);
    const bool overwrites = destination && *destination == number;
    if (overwrites)
        *destination = NO_REGISTER;
    if (operands.reg == number || operands.rm == number || operands.base == number ||
        operands.index == number || operands.third == number ||
        may_read_unnamed(instruction, &operands, number))
        return USE_OTHER;
    return overwrites ? USE_OVERWRITES : USE_NONE;
}
