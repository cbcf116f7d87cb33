/* decode.c: instruction_decode for aarch64. Every instruction is one word, and only those that
 * branch or use their own address need telling apart. */
#include "../instruction.h"

/* A signed field of the word. */
static uint64_t field(uint32_t word, unsigned low, unsigned width)
{
    const uint64_t sign = UINT64_C(1) << (width - 1);
    return ((word >> low & (2 * sign - 1)) ^ sign) - sign;
}

static void decode_register_branch(uint32_t word, struct instruction *out)
{
    const unsigned operation = word >> 21 & 7; /* The same with pointer authentication. */
    out->kind = operation == 0   ? INSTRUCTION_INDIRECT_JUMP
                : operation == 1 ? INSTRUCTION_INDIRECT_CALL
                                 : INSTRUCTION_RETURN;
}

bool instruction_decode(const uint8_t *bytes, size_t size, uint64_t address,
                        struct instruction *out)
{
    uint32_t word;
    if (size < sizeof word)
        return false;
    __builtin_memcpy(&word, bytes, sizeof word);
    *out = (struct instruction){.length = sizeof word};
    if ((word & 0x7c000000) == 0x14000000) { /* b, bl */
        out->kind = word >> 31 ? INSTRUCTION_CALL : INSTRUCTION_JUMP;
        out->target = address + 4 * field(word, 0, 26);
    } else if (word >> 24 == 0x54 || (word & 0x7e000000) == 0x34000000) { /* b.cond, cbz */
        out->kind = INSTRUCTION_BRANCH;
        out->target = address + 4 * field(word, 5, 19);
    } else if ((word & 0x7e000000) == 0x36000000) { /* tbz */
        out->kind = INSTRUCTION_BRANCH;
        out->target = address + 4 * field(word, 5, 14);
    } else if ((word & 0x1f000000) == 0x10000000) { /* adr, adrp */
        const uint64_t distance = field(word, 5, 19) << 2 | (word >> 29 & 3);
        out->traits = INSTRUCTION_RELATIVE;
        out->target = word >> 31 ? ((address >> 12) + distance) << 12 : address + distance;
    } else if ((word & 0x3b000000) == 0x18000000) { /* A load from a literal pool. */
        const bool to_integer = !(word >> 26 & 1) && word >> 30 != 3;
        out->traits = INSTRUCTION_RELATIVE | (to_integer ? 0 : INSTRUCTION_PINNED);
        out->target = address + 4 * field(word, 5, 19);
    } else if ((word & 0xfe000000) == 0xd6000000) {
        decode_register_branch(word, out);
    } else if (word >> 24 == 0xd4) { /* svc, brk */
        out->kind = (word >> 21 & 7) == 1 ? INSTRUCTION_TRAP : INSTRUCTION_PLAIN;
        out->traits = INSTRUCTION_PINNED;
    } else if (word >> 16 == 0) { /* udf */
        out->kind = INSTRUCTION_TRAP;
        out->traits = INSTRUCTION_PINNED;
    } else if ((word & 0x3f800000) == 0x08000000) { /* An exclusive load or store. */
        out->traits = INSTRUCTION_PINNED;
    } else if (word == 0xd503201f) {
        out->traits = INSTRUCTION_FILLER;
    } else if ((word & 0xffffff3f) == 0xd503241f) { /* bti */
        out->traits = INSTRUCTION_LANDING;
    }
    /* Compare-and-branch, and returns that authenticate by distance, are newer than this file. */
    return (word & 0x7e000000) != 0x74000000 && word >> 24 != 0x55;
}

enum flags_use instruction_flags_use(const uint8_t *bytes, const struct instruction *instruction)
{
    (void)instruction;
    if (bytes[3] == 0x54) /* b.cond */
        return FLAGS_READ;
    const unsigned group = bytes[3] & 0x3f; /* adds and subs, and so cmp */
    return group == 0x31 || group == 0x2b ? FLAGS_SET : FLAGS_UNKNOWN;
}
