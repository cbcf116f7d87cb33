#include "sources/patch/jump_tables.h"

struct jump_table {
    uintptr_t start;
    size_t entry_size;
    struct function *function;
    struct jump_table *next;
};

static uintptr_t entry_at(const struct jump_table *table, uintptr_t address)
{
    return table->entry_size == sizeof(uintptr_t)
               ? *(const uintptr_t *)address
               : table->start + (uintptr_t) * (const int32_t *)address;
}

/* clang sends the cases that cannot happen to the function's end. */
static bool may_be_case(const struct function *function, uintptr_t target)
{
    return function_holds(function, target) || target == function->end ||
           function_holds(function->next_described, target);
}

void jump_tables_consider(struct jump_tables *tables, struct survey *survey,
                          struct function *function, uintptr_t address)
{
    const size_t readable = survey_bytes_at(survey, address, PF_R);
    for (size_t size = sizeof(int32_t); size <= sizeof(uintptr_t); size *= 2) {
        const struct jump_table found = {address, size, function, tables->first};
        if (address % size || readable < size || !may_be_case(function, entry_at(&found, address)))
            continue;
        struct jump_table *table = arena_take(&survey->arena, sizeof *table);
        survey->out_of_memory |= !table;
        if (!table)
            return;
        *table = found;
        tables->first = table;
        index_put(&tables->starts, &survey->arena, (struct index_key){address, 0, 0}, 1);
    }
}

/* False if the address is no case of the table's function. */
static bool mark_case(const struct survey *survey, const struct jump_table *table, uintptr_t target)
{
    struct function *function = table->function, *next = function->next_described;
    if (!may_be_case(function, target))
        return false;
    /* A table of addresses that has the function's own is one of functions. */
    if (function_starts_at(function, target) &&
        (table->entry_size != sizeof(uintptr_t) || target != function->start))
        function->flags |= FUNCTION_HIDDEN_LOOP;
    if (next && target == next->start)
        function->flags |= FUNCTION_SWITCHES_TO_NEXT;
    survey_mark(survey, target, MARK_TARGET);
    return true;
}

void jump_tables_mark(const struct jump_tables *tables, const struct survey *survey)
{
    for (const struct jump_table *table = tables->first; table; table = table->next) {
        const uintptr_t end = table->start + survey_bytes_at(survey, table->start, PF_R);
        uintptr_t at = table->start;
        while (at + table->entry_size <= end && mark_case(survey, table, entry_at(table, at)) &&
               !index_get(&tables->starts, (struct index_key){at + table->entry_size, 0, 0}))
            at += table->entry_size;
    }
}
