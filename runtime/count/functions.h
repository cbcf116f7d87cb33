/* functions.h: what a lane knows of each function that has been called in it, by number. */
#pragma once
#include "base/index.h"
#include "stack/open_arc.h"

enum { GREATEST_HEIGHT = INT32_MAX };

struct function_state {
    /* The arc of its last outermost call. If it may recurse, it is active while that is open. */
    const struct cprof_arc *latest;
    cprof_ref first_arc;  /* By which the arcs out of it name their caller. */
    uint32_t height : 31; /* See heights.h. */
    bool may_recurse : 1;
};

/* Zero is an empty table. */
struct function_table {
    struct function_state *items; /* They move as the table grows. Number 0 is no function. */
    uint32_t last, capacity;
    struct index numbers;
};

/* Only for speed: says that function_number is about to be asked. */
static inline void function_prefetch(const struct function_table *table, uintptr_t address,
                                     cprof_module_id module)
{
    __builtin_prefetch(
        &table->items[index_get(&table->numbers, (struct index_key){address, module, 0})]);
}

/* The number of the function at this address, which is added if it is new. 0 without memory. */
uint32_t function_number(struct function_table *table, struct arena *arena, uintptr_t address,
                         cprof_module_id module);
