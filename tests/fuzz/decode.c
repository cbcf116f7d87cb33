/* Machine code, for the runtime's x86-64 decoder: an instruction depends on its own bytes alone. */
#include <stdlib.h>
#include <string.h>

#include "../../runtime/arch/x86_64/decode.c" /* NOLINT(bugprone-suspicious-include) */
#include "../support/quick_agreement.h"
#include "fuzz.h"

static void require(bool holds)
{
    if (!holds)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct quick_tables tables;
    for (size_t at = 0; at < size && at < 256; at++) {
        struct instruction whole, alone;
        const bool is_known = instruction_decode(data + at, size - at, at, &whole);
        if (size - at >= QUICK_READ_AHEAD && quick_decode(&tables, data + at, at, &alone))
            require(is_known && quick_decode_agrees(&alone, &whole));
        if (!is_known)
            continue;
        if (size - at >= QUICK_READ_AHEAD)
            quick_learn(&tables, data + at, &whole);
        require(whole.length <= size - at && whole.length <= LONGEST);
        require(whole.opcode_at < whole.length && whole.modrm_at < whole.length);
        require(whole.distance_at + (whole.traits & INSTRUCTION_RELATIVE ? 4 : 1) <= whole.length);
        require(!instruction_decode(data + at, whole.length - 1U, at, &alone));
        require(instruction_decode(data + at, whole.length, at, &alone));
        require(alone.length == whole.length && alone.target == whole.target &&
                alone.kind == whole.kind && alone.traits == whole.traits);
    }
    return 0;
}
