/* unit.h: the units of .debug_info and the entries in them. */
#pragma once
#include "base/map.h"
#include "object/dwarf/sections.h"
#include "object/dwarf/values.h"

/* The attributes that are ever wanted. */
enum field {
    FIELD_IGNORED,
    FIELD_NAME,
    FIELD_LINKAGE_NAME,
    FIELD_EXTERNAL,
    FIELD_ORIGIN,
    FIELD_DECL_FILE,
    FIELD_DECL_LINE,
    FIELD_CALL_FILE,
    FIELD_CALL_LINE,
    FIELD_LOW_PC,
    FIELD_HIGH_PC,
    FIELD_RANGES,
    FIELD_STMT_LIST,
    FIELD_COMP_DIR,
    FIELD_DWO_NAME,
    FIELD_DWO_ID,
    FIELD_RANGES_BASE,
    FIELD_ADDR_BASE,
    FIELD_STR_OFFSETS_BASE,
    FIELD_RNGLISTS_BASE,
    FIELDS,
};

struct entry {
    uint64_t tag; /* 0 ends a list of children. */
    bool has_children;
    uint32_t present; /* A bit for each field. */
    struct value values[FIELDS];
};

struct unit {
    struct dwarf_file *file;
    uint64_t offset, first_entry, end; /* In .debug_info. */
    struct encoding encoding;
    uint32_t abbreviations; /* Which of the file's tables. */

    /* From the unit's own entry, once it is opened. */
    bool opened;
    struct value line_program, directory, split_name;
    uint64_t base_address, addr_base, str_offsets_base, rnglists_base;

    /* Under -gsplit-dwarf a skeleton in the program and a split unit outside it share an id. */
    uint64_t split_id;
    uint64_t split_ranges_base; /* DWARF 4: where the split unit's part of .debug_ranges begins. */
    struct unit *skeleton;      /* Of a split unit; otherwise NULL. */

    /* Read when first needed. */
    struct unit *functions; /* The split unit, or else this one. */
    struct line_table *lines;
    struct scope_tree *scopes;
};

struct dwarf_file {
    struct debug_sections sections;
    struct dwarf_file *supplement; /* From dwz; may be NULL. */
    ARRAY(struct unit) units;      /* By offset. */
    ARRAY(struct abbreviation_table) tables;
};

/* Set the file's sections first. The file must not move afterwards. */
void dwarf_file_list_units(struct dwarf_file *file);
void dwarf_file_free(struct dwarf_file *file);

/* Reads the unit's own entry, which must come before resolving any of its values. */
bool unit_open(struct unit *unit, struct entry *root);

/* From an offset in .debug_info to the end of the unit. */
struct cursor unit_cursor(struct unit *unit, uint64_t offset);
uint64_t unit_offset_of(const struct unit *unit, const struct cursor *in);

bool read_entry(struct unit *unit, struct cursor *in, struct entry *entry);

/* Reads the entry that a reference leads to and returns its unit; NULL if there is none. */
struct unit *follow_reference(struct unit *from, struct value reference, struct entry *entry);

/* NULL and 0 for a value of another kind. */
const char *unit_string(struct unit *unit, struct value value);
uint64_t unit_address(struct unit *unit, struct value value);

/* An item of one of the tables that a unit indexes; 0 if it lies outside the section. */
uint64_t unit_table_item(struct unit *unit, enum debug_section which, uint64_t base, uint64_t index,
                         uint8_t size);

/* The half of a unit that the linker saw, and so has its addresses and lines. */
static inline struct unit *unit_in_program(struct unit *unit)
{
    return unit->skeleton ? unit->skeleton : unit;
}

static inline struct value entry_value(const struct entry *entry, enum field field)
{
    return entry->present >> field & 1 ? entry->values[field] : (struct value){0};
}

static inline uint64_t entry_number(const struct entry *entry, enum field field)
{
    const struct value value = entry_value(entry, field);
    return value.kind == VALUE_NUMBER ? value.number : 0;
}
