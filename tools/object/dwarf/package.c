/* The index is a hash table from a unit's id to a row, and two tables with a column per section:
 *
 *     version, columns, rows, slots     4 bytes each
 *     ids[slots]                        8 bytes each
 *     row_numbers[slots]                from 1; 0 is an empty slot
 *     section_kinds[columns]
 *     offsets[rows][columns]
 *     sizes[rows][columns]
 */
#include "object/dwarf/package.h"

#include "object/dwarf/constants.h"

enum { MAX_COLUMNS = 8, MAX_PROBES = 1024 };

static struct bytes take_table(struct cursor *in, uint64_t count, size_t size)
{
    const uint8_t *data = cursor_take(in, count * size);
    return (struct bytes){data, data ? count * size : 0};
}

static uint32_t word_at(struct bytes table, uint64_t index)
{
    uint32_t word = 0;
    bytes_item(table, index, &word, sizeof word);
    return word;
}

static uint32_t find_row(struct bytes ids, struct bytes row_numbers, uint64_t unit_id)
{
    const uint64_t mask = ids.size / sizeof unit_id - 1, step = (unit_id >> 32 & mask) | 1;
    for (uint64_t i = 0, slot = unit_id & mask, id; i < MAX_PROBES;
         i++, slot = (slot + step) & mask)
        if (!bytes_item(ids, slot, &id, sizeof id) || id == unit_id || !word_at(row_numbers, slot))
            return word_at(row_numbers, slot);
    return 0;
}

/* DEBUG_SECTIONS for one that is never read. */
static enum debug_section section_of(uint32_t kind, uint64_t version)
{
    return kind == DW_SECT_info                       ? DEBUG_INFO
           : kind == DW_SECT_abbrev                   ? DEBUG_ABBREV
           : kind == DW_SECT_str_offsets              ? DEBUG_STR_OFFSETS
           : kind == DW_SECT_rnglists && version == 5 ? DEBUG_RNGLISTS
                                                      : DEBUG_SECTIONS;
}

bool package_narrow(struct bytes index, uint64_t unit_id, struct bytes parts[DEBUG_SECTIONS])
{
    struct cursor in = cursor_over(index.data, index.size);
    const uint64_t version = cursor_uint(&in, 4), columns = cursor_uint(&in, 4);
    const uint64_t rows = cursor_uint(&in, 4), slots = cursor_uint(&in, 4);
    if (columns > MAX_COLUMNS)
        return false;
    const struct bytes ids = take_table(&in, slots, 8), row_numbers = take_table(&in, slots, 4);
    const struct bytes kinds = take_table(&in, columns, 4);
    const struct bytes offsets = take_table(&in, rows * columns, 4);
    const struct bytes sizes = take_table(&in, rows * columns, 4);
    const uint64_t row = in.overrun ? 0 : find_row(ids, row_numbers, unit_id);
    if (!row || row > rows)
        return false;
    for (uint64_t column = 0; column < columns; column++) {
        const enum debug_section which = section_of(word_at(kinds, column), version);
        const uint64_t cell = (row - 1) * columns + column;
        if (which != DEBUG_SECTIONS)
            parts[which] = bytes_slice(parts[which], word_at(offsets, cell), word_at(sizes, cell));
    }
    return true;
}
