#include "object/dwarf/ranges.h"

#include "object/dwarf/constants.h"

struct range_reader {
    struct range_index *index;
    struct unit *unit;
    uint32_t value;
    uint64_t base;
    bool base_discarded;
};

static void add(struct range_reader *reader, uint64_t start, uint64_t end)
{
    if (!is_discarded(start))
        range_index_add(reader->index, start, end, reader->value);
}

static void add_relative(struct range_reader *reader, uint64_t start, uint64_t end)
{
    if (!reader->base_discarded)
        add(reader, reader->base + start, reader->base + end);
}

static void set_base(struct range_reader *reader, uint64_t base)
{
    reader->base = base;
    reader->base_discarded = is_discarded(base);
}

/* Before DWARF 5: pairs of addresses. */
static void read_address_pairs(struct range_reader *reader, uint64_t offset)
{
    struct debug_sections *sections = &unit_in_program(reader->unit)->file->sections;
    if (reader->unit->skeleton)
        offset += reader->unit->skeleton->split_ranges_base;
    struct cursor in = debug_cursor(sections, DEBUG_RANGES, offset);
    while (debug_spend(sections, 4)) {
        const uint64_t start = cursor_uint(&in, sizeof start), end = cursor_uint(&in, sizeof end);
        if (!start && !end)
            break;
        if (start == UINT64_MAX)
            set_base(reader, end);
        else
            add_relative(reader, start, end);
    }
    if (in.overrun)
        debug_corrupt(sections, DEBUG_RANGES, offset);
}

static uint64_t read_address(struct range_reader *reader, struct cursor *in, bool indexed)
{
    struct unit *unit = reader->unit;
    return unit_address(unit,
                        read_value(in, indexed ? DW_FORM_addrx : DW_FORM_addr, unit->encoding));
}

/* False at the end of the list. */
static bool read_range_list_entry(struct range_reader *reader, struct cursor *in)
{
    const uint64_t kind = cursor_uint(in, 1);
    const bool indexed = kind < DW_RLE_offset_pair;
    uint64_t start;
    switch (kind) {
    case DW_RLE_base_addressx:
    case DW_RLE_base_address:
        set_base(reader, read_address(reader, in, indexed));
        return true;
    case DW_RLE_startx_endx:
    case DW_RLE_start_end:
        start = read_address(reader, in, indexed);
        add(reader, start, read_address(reader, in, indexed));
        return true;
    case DW_RLE_startx_length:
    case DW_RLE_start_length:
        start = read_address(reader, in, indexed);
        add(reader, start, start + read_uleb128(in));
        return true;
    case DW_RLE_offset_pair:
        start = read_uleb128(in);
        add_relative(reader, start, read_uleb128(in));
        return true;
    default:
        in->overrun |= kind != DW_RLE_end_of_list;
        return false;
    }
}

static void read_range_list(struct range_reader *reader, struct value list)
{
    struct unit *unit = reader->unit;
    struct debug_sections *sections = &unit->file->sections;
    uint64_t offset = list.number;
    if (list.kind == VALUE_RANGES_INDEX)
        offset = unit->rnglists_base + unit_table_item(unit, DEBUG_RNGLISTS, unit->rnglists_base,
                                                       list.number, unit->encoding.offset_size);
    struct cursor in = debug_cursor(sections, DEBUG_RNGLISTS, offset);
    while (debug_spend(sections, 4) && read_range_list_entry(reader, &in))
        continue;
    if (in.overrun)
        debug_corrupt(sections, DEBUG_RNGLISTS, offset);
}

bool index_entry_ranges(struct range_index *index, struct unit *unit, const struct entry *entry,
                        uint32_t value)
{
    struct range_reader reader = {index, unit, value, unit->base_address, false};
    const size_t count_before = index->ranges.count;
    const struct value list = entry_value(entry, FIELD_RANGES);
    if (list.kind != VALUE_NUMBER && list.kind != VALUE_RANGES_INDEX) {
        const uint64_t low = unit_address(unit, entry_value(entry, FIELD_LOW_PC));
        const struct value high = entry_value(entry, FIELD_HIGH_PC);
        add(&reader, low, high.kind == VALUE_NUMBER ? low + high.number : unit_address(unit, high));
    } else if (unit->encoding.version < 5) {
        read_address_pairs(&reader, list.number);
    } else {
        read_range_list(&reader, list);
    }
    return index->ranges.count > count_before;
}
