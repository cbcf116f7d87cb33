/* machine_code.h: just enough of x86-64 and aarch64 to step through code and see where it leaves.
 */
#pragma once
#include "object/elf_file.h"

enum flow {
    FLOW_ONWARD,
    FLOW_CALL,   /* A direct one, to `target`. */
    FLOW_BRANCH, /* A jump of any kind, a return or a trap: the end of a basic block. */
};

struct machine_instruction {
    size_t size; /* 0 if the bytes are cut short, or are for an unknown machine. */
    enum flow flow;
    uint64_t target;
};

struct machine_instruction decode_instruction(const struct elf_file *elf, uint64_t address);

/* Where the instruction that ends at `end` leads if it is a direct call; otherwise 0. */
uint64_t direct_call_target(const struct elf_file *elf, uint64_t end);
