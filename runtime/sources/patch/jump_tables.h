/* jump_tables.h: finds where a function's indirect jumps may land.
 *
 * A table is data that the function mentions, and that holds addresses in it, or distances to them
 * from the table's start. Its length is not known, so it is read for as long as it makes sense, or
 * until the next table. To take too much only leaves more code alone. */
#pragma once
#include "base/index.h"
#include "sources/patch/survey.h"

/* Zero is an empty set. */
struct jump_tables {
    struct jump_table *first;
    struct index starts;
};

/* Remembers the data at this address, if it starts like a table of the function. */
void jump_tables_consider(struct jump_tables *tables, struct survey *survey,
                          struct function *function, uintptr_t address);

/* Once all code has been decoded. */
void jump_tables_mark(const struct jump_tables *tables, const struct survey *survey);
