/* register_use.h: what an instruction does with the value in a general register. */
#pragma once
#include "arch/instruction.h"

/* As instructions number them. */
enum { RAX = 0, RBX = 3, RBP = 5, R12 = 12 };

enum register_use {
    USE_NONE,
    USE_OVERWRITES,  /* Without reading it. */
    USE_DESTINATION, /* It calls or jumps to that address. */
    USE_OTHER,       /* It reads it, or may. */
};

/* For rax and the registers that a callee keeps: instructions use the others without naming them.
 */
enum register_use register_use(const uint8_t *bytes, const struct instruction *instruction,
                               unsigned number);
