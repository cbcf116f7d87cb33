/* line_table.h: a unit's source files, and the line of each of its instructions. */
#pragma once
#include "base/string_pool.h"
#include "object/dwarf/unit.h"
#include "object/range_index.h"

struct line_row {
    uint32_t file, line;
};

struct path_entry {
    const char *name; /* NULL for an unused number. */
    uint64_t directory;
    const char *full; /* Filled when first asked for. */
};

struct path_list {
    ARRAY(struct path_entry) entries;
};

struct line_table {
    struct encoding encoding;
    uint8_t instruction_size, line_range, opcode_base;
    int line_base;
    const uint8_t *operand_counts;
    struct path_list directories, files;
    struct cursor program; /* Emptied by running it. */

    ARRAY(struct line_row) rows;
    struct range_index by_address; /* Values index `rows`. */
};

/* The unit's table with its header read; empty if it has none. */
struct line_table *unit_line_header(struct unit *unit);

/* The same with its rows. */
const struct line_table *unit_line_rows(struct unit *unit);

/* The path of a file number, from the pool; NULL if there is no such file. */
const char *unit_file_path(struct unit *unit, uint64_t number, struct string_pool *paths);

void line_table_free(struct line_table *table);
