/* tables.h: a module's unwind tables, found when first needed. */
#pragma once
#include "base/address_range.h"
#include "cprof_format.h"
#include "eh_frame.h"

/* Never freed. Those of a module that can be unloaded are a copy, so they too are always readable.
 */
struct unwind_tables {
    struct eh_section frames; /* Empty if it has none. */
    struct eh_index index;
    struct address_range code;         /* Around all its executable segments. */
    struct address_range lasting_code; /* The largest of them, if it is sure to stay. */
    bool is_generated;                 /* It is no ELF image, and its code may change. */
    bool has_start_up_code;            /* Threads begin in it, in functions without tables. */
};

/* Safe in a signal handler. NULL for module 0, one that has gone, or without memory. */
const struct unwind_tables *unwind_tables_of(cprof_module_id module);

static inline bool tables_find(const struct unwind_tables *tables, uintptr_t address,
                               struct eh_fde *fde)
{
    return eh_find_fde(&tables->frames, &tables->index, address, fde);
}

/* Copies code from any address. `tables` is only a hint that saves a system call, and may be NULL.
 */
bool code_read(const struct unwind_tables *tables, uintptr_t address, uint8_t *code, size_t size);

/* Whether the address may be a return address, going by the bytes before it. */
bool follows_call(const struct unwind_tables *tables, uintptr_t pc);
