/* quick_decode.h: a shortcut for decoding whole programs. Most instructions are told by their group
 * alone: those of memory and of registers, unless they may be exclusive or load a literal. */
#pragma once
#include "../instruction.h"

enum { QUICK_READ_AHEAD = 4 };

struct quick_tables {
    bool is_plain[256]; /* By the highest byte. */
};

static inline void quick_tables_fill(struct quick_tables *tables)
{
    for (unsigned byte = 0; byte < sizeof tables->is_plain; byte++)
        tables->is_plain[byte] = (byte & 0x0a) == 0x0a || (byte & 0x2a) == 0x28;
}

static inline bool quick_decode(const struct quick_tables *tables, const uint8_t *bytes,
                                uint64_t address, struct instruction *out)
{
    (void)address;
    *out = (struct instruction){.length = 4};
    return tables->is_plain[bytes[3]];
}
