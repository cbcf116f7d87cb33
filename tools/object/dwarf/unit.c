#include "object/dwarf/unit.h"

#include "object/dwarf/constants.h"

struct abbreviation {
    uint64_t code, tag;
    bool has_children;
    struct cursor attributes; /* Pairs of name and form, known to be well formed. */
};

/* Read only as far as has been needed: most units are asked for their first entry alone. */
struct abbreviation_table {
    ARRAY(struct abbreviation) known;
    struct cursor rest;
};

static bool read_abbreviation(struct debug_sections *sections, struct abbreviation_table *table)
{
    struct cursor *in = &table->rest;
    struct abbreviation abbreviation = {.code = read_uleb128(in)};
    if (!abbreviation.code)
        in->overrun = true;
    abbreviation.tag = read_uleb128(in);
    abbreviation.has_children = cursor_uint(in, 1) != 0;
    const uint8_t *start = in->next, *end;
    for (;;) {
        end = in->next;
        const uint64_t name = read_uleb128(in), form = read_uleb128(in);
        if (!name && !form)
            break;
        if (form == DW_FORM_implicit_const)
            read_sleb128(in);
    }
    abbreviation.attributes = (struct cursor){start, end, false};
    if (!debug_spend(sections, 1 + cursor_left(&abbreviation.attributes)))
        in->overrun = true;
    if (!in->overrun)
        array_push(&table->known, abbreviation);
    return !in->overrun;
}

static const struct abbreviation *find_abbreviation(struct unit *unit, uint64_t code)
{
    struct abbreviation_table *table = &unit->file->tables.items[unit->abbreviations];
    /* Compilers number them from 1. */
    if (code <= table->known.count && table->known.items[code - 1].code == code)
        return &table->known.items[code - 1];
    if (!debug_spend(&unit->file->sections, table->known.count))
        return NULL;
    for (size_t i = 0; i < table->known.count || read_abbreviation(&unit->file->sections, table);
         i++)
        if (table->known.items[i].code == code)
            return &table->known.items[i];
    return NULL;
}

static enum field field_of(uint64_t attribute)
{
    static const uint8_t standard[] = {
        [DW_AT_name] = FIELD_NAME,
        [DW_AT_linkage_name] = FIELD_LINKAGE_NAME,
        [DW_AT_external] = FIELD_EXTERNAL,
        [DW_AT_abstract_origin] = FIELD_ORIGIN,
        [DW_AT_specification] = FIELD_ORIGIN,
        [DW_AT_decl_file] = FIELD_DECL_FILE,
        [DW_AT_decl_line] = FIELD_DECL_LINE,
        [DW_AT_call_file] = FIELD_CALL_FILE,
        [DW_AT_call_line] = FIELD_CALL_LINE,
        [DW_AT_low_pc] = FIELD_LOW_PC,
        [DW_AT_high_pc] = FIELD_HIGH_PC,
        [DW_AT_ranges] = FIELD_RANGES,
        [DW_AT_stmt_list] = FIELD_STMT_LIST,
        [DW_AT_comp_dir] = FIELD_COMP_DIR,
        [DW_AT_dwo_name] = FIELD_DWO_NAME,
        [DW_AT_addr_base] = FIELD_ADDR_BASE,
        [DW_AT_str_offsets_base] = FIELD_STR_OFFSETS_BASE,
        [DW_AT_rnglists_base] = FIELD_RNGLISTS_BASE,
    };
    if (attribute < COUNT_OF(standard))
        return (enum field)standard[attribute];
    return attribute == DW_AT_MIPS_linkage_name ? FIELD_LINKAGE_NAME
           : attribute == DW_AT_GNU_dwo_name    ? FIELD_DWO_NAME
           : attribute == DW_AT_GNU_dwo_id      ? FIELD_DWO_ID
           : attribute == DW_AT_GNU_ranges_base ? FIELD_RANGES_BASE
           : attribute == DW_AT_GNU_addr_base   ? FIELD_ADDR_BASE
                                                : FIELD_IGNORED;
}

struct cursor unit_cursor(struct unit *unit, uint64_t offset)
{
    struct cursor in = debug_cursor(&unit->file->sections, DEBUG_INFO, offset);
    return read_span(&in, unit->end - offset);
}

uint64_t unit_offset_of(const struct unit *unit, const struct cursor *in)
{
    return unit->end - cursor_left(in);
}

bool read_entry(struct unit *unit, struct cursor *in, struct entry *entry)
{
    struct debug_sections *sections = &unit->file->sections;
    const uint64_t offset = unit_offset_of(unit, in), code = read_uleb128(in);
    entry->tag = entry->present = 0;
    entry->has_children = false;
    if (!code)
        return !in->overrun || debug_corrupt(sections, DEBUG_INFO, offset);
    const struct abbreviation *abbreviation = find_abbreviation(unit, code);
    if (!abbreviation)
        return debug_corrupt(sections, DEBUG_INFO, offset);
    entry->tag = abbreviation->tag;
    entry->has_children = abbreviation->has_children;

    struct cursor attributes = abbreviation->attributes;
    if (!debug_spend(sections, cursor_left(&attributes) / 2))
        return false;
    while (cursor_left(&attributes)) {
        const enum field field = field_of(read_uleb128(&attributes));
        const uint64_t form = read_uleb128(&attributes);
        entry->values[field] =
            form == DW_FORM_implicit_const
                ? (struct value){VALUE_NUMBER, .number = read_sleb128(&attributes)}
                : read_value(in, form, unit->encoding);
        entry->present |= 1U << field;
    }
    return !in->overrun || debug_corrupt(sections, DEBUG_INFO, offset);
}

bool unit_open(struct unit *unit, struct entry *root)
{
    struct cursor in = unit_cursor(unit, unit->first_entry);
    if (!read_entry(unit, &in, root))
        return false;
    unit->line_program = entry_value(root, FIELD_STMT_LIST);
    unit->directory = entry_value(root, FIELD_COMP_DIR);
    unit->split_name = entry_value(root, FIELD_DWO_NAME);
    unit->addr_base = entry_number(root, FIELD_ADDR_BASE);
    unit->str_offsets_base = entry_number(root, FIELD_STR_OFFSETS_BASE);
    unit->rnglists_base = entry_number(root, FIELD_RNGLISTS_BASE);
    unit->base_address = unit_address(unit, entry_value(root, FIELD_LOW_PC));
    unit->split_ranges_base = entry_number(root, FIELD_RANGES_BASE);
    if (unit->encoding.version < 5) {
        unit->split_id = entry_number(root, FIELD_DWO_ID);
    } else if (unit->file->sections.is_split) {
        /* A split unit states no bases: its tables start right after their sections' headers. */
        const uint64_t length_size = unit->encoding.offset_size == 8 ? 12 : 4;
        unit->str_offsets_base = length_size + 4;
        unit->rnglists_base = length_size + 8;
    }
    unit->opened = true;
    return true;
}

static struct unit *unit_holding(struct dwarf_file *file, uint64_t offset)
{
    size_t low = 0, high = file ? file->units.count : 0;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        struct unit *unit = &file->units.items[middle];
        if (offset >= unit->end)
            low = middle + 1;
        else if (offset < unit->first_entry)
            high = middle;
        else
            return unit;
    }
    return NULL;
}

struct unit *follow_reference(struct unit *from, struct value reference, struct entry *entry)
{
    struct dwarf_file *file = from->file;
    uint64_t offset = reference.number;
    if (reference.kind == VALUE_UNIT_REFERENCE)
        offset += from->offset;
    else if (reference.kind == VALUE_SUPPLEMENT_REFERENCE)
        file = file->supplement;
    else if (reference.kind != VALUE_FILE_REFERENCE)
        return NULL;
    struct unit *unit = unit_holding(file, offset);
    if (!unit || (!unit->opened && !unit_open(unit, entry)))
        return NULL;
    struct cursor in = unit_cursor(unit, offset);
    return read_entry(unit, &in, entry) ? unit : NULL;
}

uint64_t unit_table_item(struct unit *unit, enum debug_section which, uint64_t base, uint64_t index,
                         uint8_t size)
{
    struct cursor in = debug_cursor(&unit->file->sections, which, base + index * size);
    const uint64_t item = cursor_uint(&in, size);
    if (in.overrun)
        debug_corrupt(&unit->file->sections, which, base);
    return item;
}

const char *unit_string(struct unit *unit, struct value value)
{
    struct dwarf_file *file = unit->file;
    switch (value.kind) {
    case VALUE_STRING:
        return value.string;
    case VALUE_STRING_OFFSET:
        return string_at(debug_section(&file->sections, DEBUG_STR), value.number);
    case VALUE_LINE_STRING_OFFSET:
        return string_at(debug_section(&file->sections, DEBUG_LINE_STR), value.number);
    case VALUE_STRING_INDEX:
        return string_at(debug_section(&file->sections, DEBUG_STR),
                         unit_table_item(unit, DEBUG_STR_OFFSETS, unit->str_offsets_base,
                                         value.number, unit->encoding.offset_size));
    case VALUE_SUPPLEMENT_STRING_OFFSET:
        file = file->supplement;
        return file ? string_at(debug_section(&file->sections, DEBUG_STR), value.number) : NULL;
    default:
        return NULL;
    }
}

uint64_t unit_address(struct unit *unit, struct value value)
{
    unit = unit_in_program(unit);
    if (value.kind == VALUE_ADDRESS_INDEX)
        return unit_table_item(unit, DEBUG_ADDR, unit->addr_base, value.number,
                               unit->encoding.address_size);
    return value.kind == VALUE_ADDRESS ? value.number : 0;
}

/* False for a unit that describes no code, or cannot be read. */
static bool read_unit_header(struct unit *unit, struct cursor *in, uint64_t *abbreviations)
{
    struct encoding *encoding = &unit->encoding;
    encoding->version = (uint16_t)cursor_uint(in, 2);
    if (encoding->version > 5)
        return debug_problem(&unit->file->sections,
                             "its DWARF is newer than version 5; compile with -gdwarf-5");
    uint64_t type = DW_UT_compile;
    if (encoding->version == 5) {
        type = cursor_uint(in, 1);
        encoding->address_size = (uint8_t)cursor_uint(in, 1);
    }
    *abbreviations = cursor_uint(in, encoding->offset_size);
    if (encoding->version < 5)
        encoding->address_size = (uint8_t)cursor_uint(in, 1);
    const bool is_half = type == DW_UT_skeleton || type == DW_UT_split_compile;
    if (is_half)
        unit->split_id = cursor_uint(in, sizeof unit->split_id);
    if (in->overrun || encoding->version < 2 || encoding->address_size != sizeof(uint64_t))
        return debug_corrupt(&unit->file->sections, DEBUG_INFO, unit->offset);
    unit->first_entry = unit_offset_of(unit, in);
    return type == DW_UT_compile || type == DW_UT_partial || is_half;
}

void dwarf_file_list_units(struct dwarf_file *file)
{
    struct cursor in = debug_cursor(&file->sections, DEBUG_INFO, 0);
    const size_t size = cursor_left(&in);
    struct map table_at = {0};
    while (cursor_left(&in)) {
        struct unit unit = {.file = file, .offset = size - cursor_left(&in)};
        struct cursor body = read_unit_span(&in, &unit.encoding);
        unit.end = size - cursor_left(&in);
        uint64_t offset = 0;
        if (!read_unit_header(&unit, &body, &offset))
            continue;
        unit.abbreviations = map_intern(&table_at, offset, 0, (uint32_t)file->tables.count);
        if (unit.abbreviations == file->tables.count)
            array_push(&file->tables,
                       (struct abbreviation_table){
                           .rest = debug_cursor(&file->sections, DEBUG_ABBREV, offset)});
        array_push(&file->units, unit);
    }
    map_free(&table_at);
}

void dwarf_file_free(struct dwarf_file *file)
{
    for (size_t i = 0; i < file->tables.count; i++)
        array_free(&file->tables.items[i].known);
    array_free(&file->tables);
    array_free(&file->units);
    debug_sections_free(&file->sections);
}
