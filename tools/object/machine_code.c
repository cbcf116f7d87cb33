#include "object/machine_code.h"

#include "base/cursor.h"

#include <elf.h>
#include <string.h>

/* What follows each x86-64 opcode, a row for each high digit:
 *   .  nothing        b  a byte               w  two bytes         e  three bytes
 *   z  2 or 4 bytes   v  2, 4 or 8 bytes      a  an address        r  a 4-byte displacement
 *   m  a ModRM        B  a ModRM and a byte   Z  a ModRM, 2 or 4   t, T  as B, Z if it is TEST
 *   p  it is a prefix x  it escapes to another map */
/* clang-format off */
static const char one_byte_map[] =
    "mmmmbz..mmmmbz.x" "mmmmbz..mmmmbz.." "mmmmbzp.mmmmbzp." "mmmmbzp.mmmmbzp."
    "pppppppppppppppp" "................" "..xmppppzZbB...." "bbbbbbbbbbbbbbbb"
    "BZ.Bmmmmmmmmmmmm" "................" "aaaa....bz......" "bbbbbbbbvvvvvvvv"
    "BBw.xxBZe.w..b.." "mmmm....mmmmmmmm" "bbbbbbbbrr.b...." "p.pp..tT......mm";
static const char two_byte_map[] =
    "mmmm.........m.B" "mmmmmmmmmmmmmmmm" "mmmm....mmmmmmmm" "........x.x....."
    "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "BBBBmmm.mm..mmmm"
    "rrrrrrrrrrrrrrrr" "mmmmmmmmmmmmmmmm" "...mBm.....mBmmm" "mmmmmmmmmmBmmmmm"
    "mmBmBBBm........" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm";
/* clang-format on */

enum { LONGEST_X86 = 15, MAP_0F = 1, MAP_0F38 = 2, MAP_0F3A = 3 };

struct opcode {
    unsigned map, byte;
    bool narrow, wide, short_address; /* The 66, REX.W and 67 prefixes. */
    char operands;
};

static unsigned next_byte(struct cursor *in)
{
    return (unsigned)cursor_uint(in, 1);
}

static unsigned read_escape(struct cursor *in, unsigned escape)
{
    enum { TWO_BYTE = 0x0f, VEX2 = 0xc5, VEX3 = 0xc4 };
    if (escape == TWO_BYTE) {
        const unsigned second = cursor_left(in) ? *in->next : 0;
        if (two_byte_map[second] != 'x')
            return MAP_0F;
        return next_byte(in) == 0x38 ? MAP_0F38 : MAP_0F3A;
    }
    const unsigned first = next_byte(in);
    if (escape == VEX2)
        return MAP_0F;
    cursor_take(in, escape == VEX3 ? 1 : 2); /* Or EVEX. */
    return first & 7;
}

static struct opcode read_opcode(struct cursor *in)
{
    struct opcode opcode = {0};
    while (one_byte_map[opcode.byte = next_byte(in)] == 'p') {
        opcode.narrow |= opcode.byte == 0x66;
        opcode.short_address |= opcode.byte == 0x67;
        opcode.wide = (opcode.byte & 0xf8) == 0x48;
    }
    opcode.operands = one_byte_map[opcode.byte];
    if (opcode.operands != 'x')
        return opcode;
    const bool vector = opcode.byte != 0x0f;
    opcode.map = read_escape(in, opcode.byte);
    opcode.byte = next_byte(in);
    opcode.operands = opcode.map == MAP_0F3A ? 'B' : 'm';
    if (opcode.map == MAP_0F && !(vector && (opcode.byte & 0xfe) == 0x7a))
        opcode.operands = two_byte_map[opcode.byte];
    return opcode;
}

/* Skips a ModRM with its index and displacement, and returns its middle field. */
static unsigned read_modrm(struct cursor *in)
{
    enum { HAS_INDEX = 4, NO_BASE = 5, REGISTER_MODE = 3 };
    const unsigned modrm = next_byte(in), mode = modrm >> 6;
    if (mode != REGISTER_MODE) {
        const unsigned base = (modrm & 7) == HAS_INDEX ? next_byte(in) & 7 : modrm & 7;
        cursor_take(in, mode == 1 ? 1 : mode == 2 || base == NO_BASE ? 4 : 0);
    }
    return modrm >> 3 & 7;
}

static size_t immediate_size(struct opcode opcode, unsigned extension)
{
    const size_t full = opcode.narrow && !opcode.wide ? 2 : 4;
    switch (opcode.operands) {
    case 'b':
    case 'B':
        return 1;
    case 'w':
        return 2;
    case 'e':
        return 3;
    case 'r':
        return 4;
    case 'z':
    case 'Z':
        return full;
    case 'v':
        return opcode.wide ? 8 : full;
    case 'a':
        return opcode.short_address ? 4 : 8;
    case 't':
        return extension < 2;
    case 'T':
        return extension < 2 ? full : 0;
    default:
        return 0;
    }
}

static enum flow x86_flow(struct opcode opcode, unsigned extension)
{
    /* ret, int3, loop, jrcxz, jmp and hlt. */
    static const uint8_t leaving[] = {0xc2, 0xc3, 0xcc, 0xe0, 0xe1, 0xe2, 0xe3, 0xe9, 0xeb, 0xf4};
    enum { CALL = 0xe8, UD2 = 0x0b, SHORT_JCC = 0x7, NEAR_JCC = 0x8, INDIRECT = 0xff, JMP = 4 };
    if (opcode.map)
        return opcode.map == MAP_0F && (opcode.byte >> 4 == NEAR_JCC || opcode.byte == UD2)
                   ? FLOW_BRANCH
                   : FLOW_ONWARD;
    if (opcode.byte >> 4 == SHORT_JCC || memchr(leaving, (int)opcode.byte, sizeof leaving) ||
        (opcode.byte == INDIRECT && extension == JMP))
        return FLOW_BRANCH;
    return opcode.byte == CALL ? FLOW_CALL : FLOW_ONWARD;
}

static struct machine_instruction decode_x86_64(struct bytes code, uint64_t address)
{
    struct cursor in = cursor_over(code.data, code.size < LONGEST_X86 ? code.size : LONGEST_X86);
    const struct opcode opcode = read_opcode(&in);
    const unsigned extension = strchr("mBZtT", opcode.operands) ? read_modrm(&in) : 0;
    const int32_t displacement = (int32_t)cursor_uint(&in, immediate_size(opcode, extension));
    if (in.overrun)
        return (struct machine_instruction){0};
    const size_t size = (size_t)(in.next - code.data);
    return (struct machine_instruction){size, x86_flow(opcode, extension),
                                        address + size + (uint64_t)displacement};
}

static struct machine_instruction decode_aarch64(struct bytes code, uint64_t address)
{
    static const struct {
        uint32_t mask, bits;
        enum flow flow;
    } kinds[] = {
        {0xfc000000, 0x94000000, FLOW_CALL},   /* bl */
        {0xfc000000, 0x14000000, FLOW_BRANCH}, /* b */
        {0xff000000, 0x54000000, FLOW_BRANCH}, /* b.cond */
        {0x7c000000, 0x34000000, FLOW_BRANCH}, /* cbz, cbnz, tbz, tbnz */
        {0xfe200000, 0xd6000000, FLOW_BRANCH}, /* br, ret */
        {0xffe00000, 0xd4200000, FLOW_BRANCH}, /* brk */
    };
    uint32_t word;
    if (!bytes_item(code, 0, &word, sizeof word))
        return (struct machine_instruction){0};
    const uint64_t sign = 1 << 25, words = ((word & (2 * sign - 1)) ^ sign) - sign;
    struct machine_instruction instruction = {sizeof word, FLOW_ONWARD,
                                              address + words * sizeof word};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if ((word & kinds[i].mask) == kinds[i].bits)
            instruction.flow = kinds[i].flow;
    return instruction;
}

struct machine_instruction decode_instruction(const struct elf_file *elf, uint64_t address)
{
    const struct bytes code = elf_bytes_at(elf, address);
    if (elf->machine == EM_X86_64)
        return decode_x86_64(code, address);
    return elf->machine == EM_AARCH64 ? decode_aarch64(code, address)
                                      : (struct machine_instruction){0};
}

uint64_t direct_call_target(const struct elf_file *elf, uint64_t end)
{
    enum { X86_CALL = 0xe8, X86_CALL_SIZE = 5, ARM_BL = 0x25, ARM_SIZE = 4, ARM_OFFSET_BITS = 26 };
    bool is_x86 = elf->machine == EM_X86_64;
    struct bytes code = elf_bytes_at(elf, end - (is_x86 ? X86_CALL_SIZE : ARM_SIZE));
    struct cursor in = cursor_over(code.data, code.size);
    if (is_x86 && cursor_uint(&in, 1) == X86_CALL)
        return end + (uint64_t)(int32_t)cursor_uint(&in, sizeof(int32_t));
    uint64_t word = cursor_uint(&in, ARM_SIZE), sign = 1U << (ARM_OFFSET_BITS - 1);
    if (elf->machine != EM_AARCH64 || end % ARM_SIZE || word >> ARM_OFFSET_BITS != ARM_BL)
        return 0;
    return end - ARM_SIZE + ARM_SIZE * (((word & (2 * sign - 1)) ^ sign) - sign);
}
