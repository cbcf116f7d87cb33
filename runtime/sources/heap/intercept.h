/* intercept.h: what happens when the program calls a function of its allocator.
 *
 * Each definition of such a function has an `interception`, and an entry point of the same number
 * in ARCH/entries.S. That saves every register and calls heap_intercept: a compiler that can see an
 * allocator's code trusts it to leave alone the registers that it does not use. */
#pragma once

#define INTERCEPTIONS 256
#define ENTRY_SIZE 16

#ifndef __ASSEMBLER__
#include "cprof_format.h"
#include "sources/heap/functions.h"
#include "sources/patch/redirection.h"

struct interception {
    struct redirection redirection; /* Its `function` is 0 while this one is spare. */
    const struct heap_function *function;
    cprof_module_id module;
    uint32_t times_loaded;
};

extern struct interception interceptions[INTERCEPTIONS];

/* As entries.S lays it out on the stack. */
struct heap_call {
    uintptr_t arguments[HEAP_ARGUMENTS];
    uintptr_t result; /* What that register held, until it is set. */
    uintptr_t entry_offset;
    const uintptr_t *return_slot;
    uintptr_t sp, fp; /* The caller's. */
};

void heap_intercept(struct heap_call *call);
#endif
