/* quick_decode.h: a shortcut for decoding whole programs. Most instructions are told by their group
 * alone: those of memory and of registers, unless they may be exclusive or load a literal. */
#pragma once
#include "../instruction.h"

enum { QUICK_READ_AHEAD = 4 };

/* There is nothing to learn. */
struct quick_tables {
    char unused;
};

static inline void quick_learn(const struct quick_tables *tables, const uint8_t *bytes,
                               const struct instruction *instruction)
{
    (void)tables, (void)bytes, (void)instruction;
}

static inline bool quick_decode(const struct quick_tables *tables, const uint8_t *bytes,
                                uint64_t address, struct instruction *out)
{
    (void)tables, (void)address;
    *out = (struct instruction){.length = 4};
    return (bytes[3] & 0x0a) == 0x0a || (bytes[3] & 0x2a) == 0x28;
}
