#include "object/dwarf/scopes.h"

#include "object/dwarf/constants.h"
#include "object/dwarf/line_table.h"
#include "object/dwarf/ranges.h"

#include <string.h>

enum { MAX_NESTING = 2048, MAX_ORIGINS = 16, MAX_NAME = 1 << 16 };

/* Returns the scope that the entry's children lie in. */
static uint32_t add_scope(struct unit *unit, const struct entry *entry, uint64_t offset,
                          uint32_t enclosing)
{
    struct scope_tree *tree = unit->scopes;
    const bool inlined = entry->tag == DW_TAG_inlined_subroutine;
    /* What was inlined into a discarded function is gone too, whatever its addresses say. */
    if (entry->tag != DW_TAG_subprogram && (!inlined || enclosing == NO_ID))
        return enclosing;
    const uint32_t id = (uint32_t)tree->scopes.count;
    if (!index_entry_ranges(&tree->by_address, unit, entry, id) && !inlined)
        return NO_ID;
    array_push(&tree->scopes, (struct scope){
                                  .entry = offset,
                                  .host = inlined ? enclosing : NO_ID,
                                  .call_file = (uint32_t)entry_number(entry, FIELD_CALL_FILE),
                                  .call_line = (uint32_t)entry_number(entry, FIELD_CALL_LINE),
                                  .function = NO_ID,
                              });
    return id;
}

static void read_scopes(struct unit *unit)
{
    uint32_t enclosing[MAX_NESTING];
    enclosing[0] = NO_ID;
    size_t depth = 0;
    struct cursor in = unit_cursor(unit, unit->first_entry);
    while (cursor_left(&in)) {
        const uint64_t offset = unit_offset_of(unit, &in);
        struct entry entry;
        if (!read_entry(unit, &in, &entry))
            return;
        if (!entry.tag) {
            depth -= depth > 0;
            continue;
        }
        const uint32_t scope = add_scope(unit, &entry, offset, enclosing[depth]);
        if (!entry.has_children)
            continue;
        if (++depth == MAX_NESTING) {
            debug_corrupt(&unit->file->sections, DEBUG_INFO, offset);
            return;
        }
        enclosing[depth] = scope;
    }
}

const struct scope_tree *unit_scopes(struct unit *unit)
{
    if (!unit->scopes) {
        unit->scopes = allocate(1, sizeof *unit->scopes);
        read_scopes(unit);
        struct scope_tree *tree = unit->scopes;
        for (size_t i = 0; i < tree->by_address.ranges.count; i++)
            if (tree->scopes.items[tree->by_address.ranges.items[i].value].host == NO_ID)
                array_push(&tree->entries.ranges, tree->by_address.ranges.items[i]);
        range_index_sort(&tree->entries);
        range_index_finish(&tree->by_address);
    }
    return unit->scopes;
}

static const char *entry_name(struct unit *unit, const struct entry *entry, enum field field)
{
    const char *name = unit_string(unit, entry_value(entry, field));
    return name && *name && strnlen(name, MAX_NAME) < MAX_NAME ? name : NULL;
}

/* A copy refers to its abstract function, and that to a declaration, perhaps in other units. Each
 * states only what differs from the next. */
static struct source_function describe_function(struct unit *unit, uint64_t offset,
                                                struct string_pool *paths)
{
    struct source_function function = {0};
    struct value next = {VALUE_FILE_REFERENCE, .number = offset};
    struct entry entry;
    for (int i = 0; i < MAX_ORIGINS && (unit = follow_reference(unit, next, &entry)); i++) {
        if (!function.name)
            function.name = entry_name(unit, &entry, FIELD_NAME);
        if (!function.linkage_name)
            function.linkage_name = entry_name(unit, &entry, FIELD_LINKAGE_NAME);
        if (!function.file && entry_value(&entry, FIELD_DECL_FILE).kind)
            function.file = unit_file_path(unit, entry_number(&entry, FIELD_DECL_FILE), paths);
        if (!function.line)
            function.line = (uint32_t)entry_number(&entry, FIELD_DECL_LINE);
        function.external |= entry_number(&entry, FIELD_EXTERNAL) != 0;
        next = entry_value(&entry, FIELD_ORIGIN);
        /* clang 14 omits the file when it is number 0, the unit's own. */
        if (!next.kind && !function.file && function.line)
            function.file = unit_file_path(unit, 0, paths);
    }
    return function;
}

struct source_function scope_function(struct unit *unit, uint32_t scope, struct string_pool *paths)
{
    struct scope_tree *tree = unit->scopes;
    struct scope *item = &tree->scopes.items[scope];
    if (item->function == NO_ID) {
        item->function = (uint32_t)tree->functions.count;
        array_push(&tree->functions, describe_function(unit, item->entry, paths));
    }
    return tree->functions.items[item->function];
}

void scope_tree_free(struct scope_tree *tree)
{
    if (!tree)
        return;
    array_free(&tree->scopes);
    range_index_free(&tree->by_address);
    range_index_free(&tree->entries);
    array_free(&tree->functions);
    free(tree);
}
