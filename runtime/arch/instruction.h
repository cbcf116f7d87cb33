/* instruction.h: what a machine instruction does to the flow of control, and how long it is. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum instruction_kind {
    INSTRUCTION_PLAIN,
    INSTRUCTION_CALL,
    INSTRUCTION_JUMP,
    INSTRUCTION_BRANCH, /* A conditional jump. */
    INSTRUCTION_INDIRECT_CALL,
    INSTRUCTION_INDIRECT_JUMP,
    INSTRUCTION_RETURN,
    INSTRUCTION_TRAP, /* It never completes. */
};

enum instruction_traits {
    /* It has an operand at a distance from itself; `target` is that address. */
    INSTRUCTION_RELATIVE = 1 << 0,
    /* `target` is a constant in it, which may be an address in a program that is not PIE. */
    INSTRUCTION_CONSTANT = 1 << 1,
    /* It cannot run at another address: it has no long form, or the kernel reports its place. */
    INSTRUCTION_PINNED = 1 << 2,
    INSTRUCTION_FILLER = 1 << 3,   /* Assemblers and linkers pad with it. */
    INSTRUCTION_LANDING = 1 << 4,  /* It marks where an indirect branch may arrive. */
    INSTRUCTION_RED_ZONE = 1 << 5, /* It addresses memory below the stack pointer. */
};

struct instruction {
    uint64_t target; /* Of a direct call, jump or branch; else as the traits say. */
    uint8_t length, kind, traits;
    /* x86-64 only: where these bytes are in the instruction. The last two are 0 if absent. */
    uint8_t opcode_at, modrm_at, distance_at;
};

/* Decodes the instruction that starts `size` readable bytes, and runs at `address`. False if it is
 * unknown or cut off. */
bool instruction_decode(const uint8_t *bytes, size_t size, uint64_t address,
                        struct instruction *instruction);

enum flags_use { FLAGS_UNKNOWN, FLAGS_READ, FLAGS_SET };

/* What it does with the condition flags, if it is one of the commonest that do anything. */
enum flags_use instruction_flags_use(const uint8_t *bytes, const struct instruction *instruction);

static inline bool instruction_is_direct(const struct instruction *instruction)
{
    return instruction->kind >= INSTRUCTION_CALL && instruction->kind <= INSTRUCTION_BRANCH;
}

static inline bool instruction_is_call(const struct instruction *instruction)
{
    return instruction->kind == INSTRUCTION_CALL || instruction->kind == INSTRUCTION_INDIRECT_CALL;
}

/* Whether the next instruction can be reached from this one. */
static inline bool instruction_falls_through(const struct instruction *instruction)
{
    return instruction->kind != INSTRUCTION_JUMP && instruction->kind < INSTRUCTION_INDIRECT_JUMP;
}
