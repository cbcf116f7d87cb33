/* quick_agreement.h: whether quick_decode's result is what it promises of instruction_decode's. */
#pragma once
#include "../../runtime/arch/instruction.h"

static inline bool quick_decode_agrees(const struct instruction *quick,
                                       const struct instruction *full)
{
    const bool has_target =
        instruction_is_direct(full) || full->traits & (INSTRUCTION_RELATIVE | INSTRUCTION_CONSTANT);
    return quick->length == full->length && quick->kind == full->kind &&
           quick->traits == (full->traits & ~INSTRUCTION_RED_ZONE) &&
           (!has_target || quick->target == full->target);
}
