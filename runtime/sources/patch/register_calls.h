/* register_calls.h: calls of an import whose address is first loaded into a register.
 *
 * Under -fno-plt that is every call on aarch64, and on x86-64 those that clang makes in a loop. The
 * slot itself must stay as it is, since the program also takes the function's address from it. So
 * one instruction is replaced, and each machine's register_calls.c says which. */
#pragma once
#include "sources/patch/code.h"
#include "sources/patch/imported.h"
#include "sources/patch/patched.h"
#include "sources/patch/survey.h"

struct register_target {
    struct imported *import;
    struct probe *probe;
    struct register_target *next;
};

struct register_call {
    uintptr_t at, end; /* The instruction that is replaced. */
    bool is_tail_call;
    struct register_target *targets; /* What the register may hold, the likeliest first. */
    uintptr_t stub;
    struct register_call *next;
};

struct register_calls {
    struct survey *survey;
    const struct imported_table *imports;
    struct register_call *first;
    struct index by_address;
    size_t target_count;
    uintptr_t *queue; /* Working space. */
};

static inline struct register_call *register_call_at(const struct register_calls *calls,
                                                     uintptr_t at)
{
    return (struct register_call *)index_get(&calls->by_address, (struct index_key){at, 0, 0});
}

/* Adds a target to the call that `wanted` describes, unless it has it already. */
void register_call_add(struct register_calls *calls, struct register_call wanted,
                       struct imported *import);

/* The rest is for each machine to implement. */

/* Adds the function's calls, and sets `is_missed` in the imports of those that it cannot add. */
void register_calls_find(struct register_calls *calls, const struct function *function);
/* The targets' probes have been written. False if the area is full. */
bool register_call_write_stub(const struct register_call *call, struct area *area,
                              struct code *code);
/* Writes what replaces the instruction. It is as long, and may overwrite it. */
void register_call_put(const struct register_call *call, struct code *code);
