#include "object/dwarf/dwarf.h"

#include "object/dwarf/line_table.h"
#include "object/dwarf/ranges.h"
#include "object/dwarf/scopes.h"
#include "object/dwarf/split.h"

struct dwarf {
    struct dwarf_file main, supplement;
    struct split_files split;
    struct range_index units; /* Values count back from the last unit, so that the first wins. */
    struct range_index unit_starts; /* The same ranges, overlaps and all. */
    struct string_pool paths;
    ARRAY(struct source_frame) frames;
    ARRAY(struct line_range) lines;
};

static struct unit *unit_from_last(struct dwarf *dwarf, uint32_t distance)
{
    return distance == NO_ID ? NULL
                             : &dwarf->main.units.items[dwarf->main.units.count - 1 - distance];
}

static void read_file(struct dwarf_file *file, const struct elf_file *elf, struct error *problem)
{
    file->sections = (struct debug_sections){.elf = elf, .problem = problem};
    dwarf_file_list_units(file);
}

struct dwarf *dwarf_open(const struct elf_file *elf, const struct elf_file *supplement,
                         struct dwarf_origin origin, struct error *problem)
{
    struct dwarf *dwarf = allocate(1, sizeof *dwarf);
    dwarf->split.origin = origin;
    read_file(&dwarf->main, elf, problem);
    if (supplement) {
        read_file(&dwarf->supplement, supplement, problem);
        dwarf->main.supplement = &dwarf->supplement;
    }
    /* From each unit's first entry, since clang writes no .debug_aranges. */
    for (uint32_t i = (uint32_t)dwarf->main.units.count; i--;) {
        struct unit *unit = unit_from_last(dwarf, i);
        struct entry root;
        if (unit_open(unit, &root))
            index_entry_ranges(&dwarf->units, unit, &root, i);
    }
    for (size_t i = 0; i < dwarf->units.ranges.count; i++)
        array_push(&dwarf->unit_starts.ranges, dwarf->units.ranges.items[i]);
    range_index_sort(&dwarf->unit_starts);
    range_index_finish(&dwarf->units);
    return dwarf;
}

static void close_file(struct dwarf_file *file)
{
    for (size_t i = 0; i < file->units.count; i++) {
        line_table_free(file->units.items[i].lines);
        if (file->units.items[i].functions)
            scope_tree_free(file->units.items[i].functions->scopes);
    }
    dwarf_file_free(file);
}

void dwarf_close(struct dwarf *dwarf)
{
    if (!dwarf)
        return;
    close_file(&dwarf->main);
    close_file(&dwarf->supplement);
    split_files_free(&dwarf->split);
    range_index_free(&dwarf->units);
    range_index_free(&dwarf->unit_starts);
    string_pool_free(&dwarf->paths);
    array_free(&dwarf->frames);
    array_free(&dwarf->lines);
    free(dwarf);
}

static struct unit *unit_at(struct dwarf *dwarf, uint64_t address)
{
    return unit_from_last(dwarf, range_index_find(&dwarf->units, address));
}

/* The unit that describes the functions of `unit`: itself, unless it is a skeleton. Even a skeleton
 * may describe some, so it stands in for a split unit that is missing. */
static struct unit *functions_of(struct dwarf *dwarf, struct unit *unit)
{
    if (unit && !unit->functions) {
        struct unit *split = unit->split_name.kind ? open_split_unit(&dwarf->split, unit) : NULL;
        unit->functions = split ? split : unit;
    }
    return unit ? unit->functions : NULL;
}

struct source_frames dwarf_frames_at(struct dwarf *dwarf, uint64_t address)
{
    struct unit *unit = unit_at(dwarf, address);
    if (!unit)
        return (struct source_frames){0};
    const struct line_table *lines = unit_line_rows(unit);
    const struct scope_tree *tree = unit_scopes(functions_of(dwarf, unit));
    const uint32_t row = range_index_find(&lines->by_address, address);
    uint32_t scope = range_index_find(&tree->by_address, address);

    struct source_frame frame = {0};
    if (row != NO_ID) {
        frame.file = unit_file_path(unit, lines->rows.items[row].file, &dwarf->paths);
        frame.line = lines->rows.items[row].line;
    }
    dwarf->frames.count = 0;
    if (scope == NO_ID && frame.file) /* Assembly has lines, but may have no functions. */
        array_push(&dwarf->frames, frame);
    for (; scope != NO_ID; scope = tree->scopes.items[scope].host) {
        frame.function = scope_function(unit->functions, scope, &dwarf->paths);
        array_push(&dwarf->frames, frame);
        frame.file = unit_file_path(unit, tree->scopes.items[scope].call_file, &dwarf->paths);
        frame.line = tree->scopes.items[scope].call_line;
    }
    return (struct source_frames){dwarf->frames.items, dwarf->frames.count};
}

bool dwarf_function_at(struct dwarf *dwarf, uint64_t address, struct source_function *function)
{
    struct unit *unit = functions_of(dwarf, unit_at(dwarf, address));
    const struct scope_tree *tree = unit ? unit_scopes(unit) : NULL;
    uint32_t scope = tree ? range_index_find(&tree->by_address, address) : NO_ID;
    if (scope == NO_ID)
        return false;
    while (tree->scopes.items[scope].host != NO_ID)
        scope = tree->scopes.items[scope].host;
    *function = scope_function(unit, scope, &dwarf->paths);
    return true;
}

static void add_names_at(struct dwarf *dwarf, struct unit *unit, uint64_t address,
                         struct name_list *names)
{
    const struct range_index *entries = &unit_scopes(unit)->entries;
    for (size_t i = range_index_first_at(entries, address);
         i < entries->ranges.count && entries->ranges.items[i].start == address; i++) {
        const struct source_function function =
            scope_function(unit, entries->ranges.items[i].value, &dwarf->paths);
        if (function.linkage_name || function.name)
            array_push(names, function.linkage_name ? function.linkage_name : function.name);
    }
}

/* A linker folds whole sections, and each section is a range of its unit. */
void dwarf_folded_names(struct dwarf *dwarf, uint64_t address, struct name_list *names)
{
    const struct range_index *starts = &dwarf->unit_starts;
    const struct address_range *ranges = starts->ranges.items;
    const size_t first = range_index_first_at(starts, address);
    size_t end = first;
    while (end < starts->ranges.count && ranges[end].start == address)
        end++;
    for (size_t i = first; end - first > 1 && i < end; i++)
        if (i == first || ranges[i].value != ranges[i - 1].value)
            add_names_at(dwarf, functions_of(dwarf, unit_from_last(dwarf, ranges[i].value)),
                         address, names);
}

/* The part of the index's range at `position` that lies within `bounds`; false past them. */
static bool clip_range(const struct range_index *index, size_t position,
                       struct address_range bounds, struct address_range *range)
{
    if (position >= index->ranges.count)
        return false;
    *range = index->ranges.items[position];
    range->start = range->start > bounds.start ? range->start : bounds.start;
    range->end = range->end < bounds.end ? range->end : bounds.end;
    return range->start < range->end;
}

static void add_unit_lines(struct dwarf *dwarf, struct address_range part)
{
    struct unit *unit = unit_from_last(dwarf, part.value);
    const struct line_table *table = unit_line_rows(unit);
    struct address_range range;
    for (size_t i = range_index_seek(&table->by_address, part.start);
         clip_range(&table->by_address, i, part, &range); i++) {
        const struct line_row row = table->rows.items[range.value];
        const char *file = unit_file_path(unit, row.file, &dwarf->paths);
        array_push(&dwarf->lines, (struct line_range){range.start, range.end, file, row.line});
    }
}

struct line_ranges dwarf_lines_in(struct dwarf *dwarf, uint64_t start, uint64_t end)
{
    const struct address_range bounds = {start, end, 0};
    struct address_range part;
    dwarf->lines.count = 0;
    for (size_t i = range_index_seek(&dwarf->units, start);
         clip_range(&dwarf->units, i, bounds, &part); i++)
        add_unit_lines(dwarf, part);
    return (struct line_ranges){dwarf->lines.items, dwarf->lines.count};
}
