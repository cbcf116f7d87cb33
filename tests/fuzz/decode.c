/* Machine code, for the runtime's x86-64 decoder: an instruction depends on its own bytes alone. */
#include <stdlib.h>
#include <string.h>

#include "../../runtime/arch/x86_64/decode.c" /* NOLINT(bugprone-suspicious-include) */
#include "fuzz.h"

static void require(bool holds)
{
    if (!holds)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (size_t at = 0; at < size && at < 256; at++) {
        struct instruction whole, alone;
        if (!instruction_decode(data + at, size - at, at, &whole))
            continue;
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
