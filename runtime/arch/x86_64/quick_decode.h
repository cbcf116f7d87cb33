/* quick_decode.h: a shortcut for decoding whole programs. Two bytes usually settle an instruction's
 * length and kind, so it remembers what instruction_decode made of them. */
#pragma once
#include "../instruction.h"

enum { QUICK_READ_AHEAD = 16 };

/* What comes before the two bytes that are looked up. REX may precede the first two. */
enum quick_lead { QUICK_NOTHING, QUICK_0F, QUICK_66_0F, QUICK_F2_0F, QUICK_F3_0F, QUICK_LEADS };

/* An entry is one of these plus a length, which leaves out REX; or 0 if it is not known yet. */
enum quick_shape {
    QUICK_PLAIN = 0x00,
    QUICK_SHORT_BRANCH = 0x10,
    QUICK_SHORT_JUMP = 0x20,
    QUICK_BRANCH = 0x30, /* From here to QUICK_CONSTANT, the last four bytes are the target. */
    QUICK_JUMP = 0x40,
    QUICK_CALL = 0x50,
    QUICK_RELATIVE = 0x60,
    QUICK_CONSTANT = 0x70,
    QUICK_RETURN = 0x80,
    QUICK_INDIRECT_CALL = 0x90,
    QUICK_FILLER = 0xa0,
    QUICK_PLAIN_IF_BASED = 0xb0, /* Unless the next byte, a SIB, says that it has no base. */
    QUICK_LEAD = 0xc0,           /* Plus a quick_lead, and no length. */
    QUICK_LENGTH = 0x0f,
};

/* Zero knows nothing yet. */
struct quick_tables {
    uint8_t entries[QUICK_LEADS][1 << 16];
};

static inline unsigned quick_key(const uint8_t *bytes)
{
    uint16_t key;
    __builtin_memcpy(&key, bytes, sizeof key);
    return key;
}

/* Teaches it an instruction that it did not know. */
void quick_learn(struct quick_tables *tables, const uint8_t *bytes,
                 const struct instruction *instruction);

/* Gives only the length, the kind, the target, and the traits but for the red zone. */
static inline __attribute__((always_inline)) bool quick_decode(const struct quick_tables *tables,
                                                               const uint8_t *bytes,
                                                               uint64_t address,
                                                               struct instruction *out)
{
    const unsigned has_rex = bytes[0] >> 4 == 4;
    const uint8_t *key = bytes + has_rex;
    unsigned entry = tables->entries[QUICK_NOTHING][quick_key(key)];
    if (entry >= QUICK_LEAD) {
        const unsigned lead = entry - QUICK_LEAD;
        key += lead == QUICK_0F ? 1 : 2;
        entry = has_rex && lead != QUICK_0F ? 0 : tables->entries[lead][quick_key(key)];
    }
    const unsigned length = has_rex + (entry & QUICK_LENGTH),
                   shape = entry & ~(unsigned)QUICK_LENGTH;
    *out = (struct instruction){.length = (uint8_t)length};
    if (shape == QUICK_PLAIN)
        return entry != 0;
    if (shape <= QUICK_SHORT_JUMP) {
        out->kind = shape == QUICK_SHORT_JUMP ? INSTRUCTION_JUMP : INSTRUCTION_BRANCH;
        out->target = address + length + (uint64_t)(int8_t)bytes[length - 1];
        return true;
    }
    if (shape > QUICK_CONSTANT) {
        out->kind = shape == QUICK_RETURN          ? INSTRUCTION_RETURN
                    : shape == QUICK_INDIRECT_CALL ? INSTRUCTION_INDIRECT_CALL
                                                   : INSTRUCTION_PLAIN;
        out->traits = shape == QUICK_FILLER ? INSTRUCTION_FILLER : 0;
        return shape != QUICK_PLAIN_IF_BASED || (key[2] & 7) != 5;
    }
    int32_t field;
    __builtin_memcpy(&field, bytes + length - sizeof field, sizeof field);
    out->target = (uint64_t)field + (shape == QUICK_CONSTANT ? 0 : address + length);
    if (shape <= QUICK_CALL) {
        out->kind = shape == QUICK_CALL   ? INSTRUCTION_CALL
                    : shape == QUICK_JUMP ? INSTRUCTION_JUMP
                                          : INSTRUCTION_BRANCH;
        return true;
    }
    out->traits = shape == QUICK_RELATIVE ? INSTRUCTION_RELATIVE : INSTRUCTION_CONSTANT;
    return (quick_key(bytes) & 0xf8f8) != 0xb848; /* REX.W gives this move eight bytes. */
}
