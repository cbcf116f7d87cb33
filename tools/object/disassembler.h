/* disassembler.h: the text of instructions, from objdump or llvm-objdump. */
#pragma once
#include "base/string_pool.h"
#include "object/object.h"

struct listed_instruction {
    uint64_t address;
    const char *text;
};

struct listing {
    ARRAY(struct listed_instruction) instructions;
    struct string_pool *texts; /* The caller's. */
    bool demangled;            /* Set by the caller: whether C++ names in operands should be. */
};

/* Appends the instructions of [start, end), from the first program on the PATH that lists any. */
bool list_instructions(struct listing *listing, const struct object *object, uint64_t start,
                       uint64_t end, struct error *error);
