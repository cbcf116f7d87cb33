/* import.h: one redirected function. Its table entry leads to a stub, and that to `handler`. */
#pragma once

#define IMPORT_TARGET 8
#define IMPORT_SLOT 16

#ifndef __ASSEMBLER__
#include <stdbool.h>
#include <stddef.h>

#include "cprof_format.h"

struct import {
    void (*handler)(void);
    uintptr_t target; /* Under lazy binding, the loader's resolver until the first call. */
    uintptr_t slot;   /* The table entry, which aarch64's resolver expects in a register. */
    uintptr_t stub;
    uintptr_t unresolved, expected; /* `target` before it is resolved, and our guess at after. */
    const char *name;
    const struct allocator *allocator; /* NULL unless `heap` counts it. */
    bool counted;                      /* By CPROF_LIBCALLS. */
    cprof_ref stored_name;
    struct import *next;
};

_Static_assert(offsetof(struct import, target) == IMPORT_TARGET, "IMPORT_TARGET");
_Static_assert(offsetof(struct import, slot) == IMPORT_SLOT, "IMPORT_SLOT");

/* In assembly. The first calls libcall_count and then jumps to the target with the stack and every
 * argument as they were, so that setjmp, vfork and varargs work. The second jumps to heap_allocate.
 */
void import_count_handler(void);
void import_allocator_handler(void);
uintptr_t import_forward(uintptr_t a, uintptr_t b, uintptr_t c, const struct import *import);

void libcall_count(struct import *import, uintptr_t site);

/* NULL if the name is not an allocator's. */
const struct allocator *allocator_named(const char *name);
uintptr_t heap_allocate(uintptr_t a, uintptr_t b, uintptr_t c, struct import *import);
#endif
