#include "count/functions.h"

#include <string.h>

enum { FIRST_CAPACITY = 32 };

static bool grow(struct function_table *table, struct arena *arena)
{
    const struct function_table old = *table;
    const uint32_t capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    struct function_state *items = arena_take(arena, capacity * sizeof *items);
    if (!items)
        return false;
    if (old.items)
        memcpy(items, old.items, old.capacity * sizeof *items);
    else /* A hook that a fork interrupted may find, in the child, that its arc has become zeros. */
        items[0].latest = &no_arc;
    /* In this order, a handler that jumps away from here leaves a table that works. */
    publish(&table->items, items);
    publish(&table->capacity, capacity);
    arena_discard(old.items, old.capacity * sizeof *items);
    return true;
}

uint32_t function_number(struct function_table *table, struct arena *arena, uintptr_t address,
                         cprof_module_id module)
{
    const struct index_key key = {address, module, 0};
    const uint32_t known = (uint32_t)index_get(&table->numbers, key);
    if (known)
        return known;
    const uint32_t number = table->last + 1;
    if (number >= table->capacity && !grow(table, arena))
        return 0;
    table->items[number] = (struct function_state){.latest = &no_arc, .may_recurse = true};
    publish(&table->last, number);
    index_put(&table->numbers, arena, key, number);
    return number;
}
