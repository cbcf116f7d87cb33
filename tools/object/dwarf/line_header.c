/* The header of a line program: how to decode it, and the files that it refers to. */
#include "object/dwarf/line_table.h"

#include "object/dwarf/constants.h"

#include <limits.h>
#include <string.h>

enum { STEPS_PER_PATH = 16 };

/* Before DWARF 5 lists are numbered from 1 and end with an empty name. */
static void read_old_paths(struct unit *unit, struct cursor *in, struct path_list *list, bool files)
{
    array_push(&list->entries, (struct path_entry){.name = files ? NULL : ""});
    for (const char *name; *(name = read_string(in));) {
        struct path_entry entry = {.name = name};
        if (files) {
            entry.directory = read_uleb128(in);
            read_uleb128(in); /* Time and size. */
            read_uleb128(in);
        }
        if (!debug_spend(&unit->file->sections, STEPS_PER_PATH + strlen(name) / 8))
            in->overrun = true;
        array_push(&list->entries, entry);
    }
}

static void read_paths(struct unit *unit, struct cursor *in, struct path_list *list)
{
    const uint64_t field_count = cursor_uint(in, 1);
    const struct cursor format = *in;
    for (uint64_t i = 0; i < 2 * field_count; i++)
        read_uleb128(in);
    for (uint64_t left = read_uleb128(in); left && !in->overrun; left--) {
        struct cursor fields = format;
        struct path_entry entry = {0};
        for (uint64_t i = 0; i < field_count; i++) {
            const uint64_t content = read_uleb128(&fields);
            const struct value value = read_value(in, read_uleb128(&fields), unit->lines->encoding);
            if (content == DW_LNCT_path)
                entry.name = unit_string(unit, value);
            else if (content == DW_LNCT_directory_index && value.kind == VALUE_NUMBER)
                entry.directory = value.number;
        }
        if (!debug_spend(&unit->file->sections, STEPS_PER_PATH + field_count))
            in->overrun = true;
        array_push(&list->entries, entry);
    }
}

static bool read_header(struct unit *unit, struct line_table *table)
{
    struct cursor section =
        debug_cursor(&unit->file->sections, DEBUG_LINE, unit->line_program.number);
    struct encoding *encoding = &table->encoding;
    struct cursor program = read_unit_span(&section, encoding);
    encoding->version = (uint16_t)cursor_uint(&program, 2);
    encoding->address_size = unit->encoding.address_size;
    if (encoding->version >= 5)
        cursor_take(&program, 2); /* Address and segment sizes. */
    struct cursor in = read_span(&program, cursor_uint(&program, encoding->offset_size));

    table->instruction_size = (uint8_t)cursor_uint(&in, 1);
    cursor_take(&in, encoding->version >= 4 ? 2 : 1); /* Operations per instruction; is_stmt. */
    const int line_base = (int)cursor_uint(&in, 1);
    table->line_base = line_base > INT8_MAX ? line_base - 256 : line_base;
    table->line_range = (uint8_t)cursor_uint(&in, 1);
    table->opcode_base = (uint8_t)cursor_uint(&in, 1);
    table->operand_counts = cursor_take(&in, (uint64_t)table->opcode_base - 1);
    if (encoding->version < 2 || encoding->version > 5 || !table->line_range)
        return false;
    if (encoding->version == 5) {
        read_paths(unit, &in, &table->directories);
        read_paths(unit, &in, &table->files);
    } else {
        read_old_paths(unit, &in, &table->directories, false);
        read_old_paths(unit, &in, &table->files, true);
    }
    if (!in.overrun)
        table->program = program;
    return !in.overrun;
}

struct line_table *unit_line_header(struct unit *unit)
{
    if (!unit->lines) {
        unit->lines = allocate(1, sizeof *unit->lines);
        if (unit->line_program.kind == VALUE_NUMBER && !read_header(unit, unit->lines)) {
            debug_corrupt(&unit->file->sections, DEBUG_LINE, unit->line_program.number);
            unit->lines->files.entries.count = 0;
        }
    }
    return unit->lines;
}

/* Removes empty components, "." and "name/..", so that a header has one path from every unit. */
static void normalize_path(char *path)
{
    char *const root = path + (*path == '/');
    char *out = root;
    size_t removable = 0;
    for (const char *in = root; *in;) {
        const size_t length = strcspn(in, "/");
        const bool is_parent = length == 2 && strncmp(in, "..", 2) == 0;
        const char *next = in + length + (in[length] == '/');
        if (is_parent && removable) {
            removable--;
            while (out > root && *--out != '/')
                continue;
        } else if (length && !(length == 1 && *in == '.') && !(is_parent && root > path)) {
            if (out > root)
                *out++ = '/';
            memmove(out, in, length);
            out += length;
            removable += !is_parent;
        }
        in = next;
    }
    *out = '\0';
}

/* Each part is relative to the one before, unless it is absolute. */
static char *join_path(const char *base, const char *directory, const char *name)
{
    if (!directory || name[0] == '/')
        directory = "";
    if (!base || name[0] == '/' || directory[0] == '/')
        base = "";
    char *path = format_string("%.*s%s%.*s%s%.*s", PATH_MAX, base, *base ? "/" : "", PATH_MAX,
                               directory, *directory ? "/" : "", PATH_MAX, name);
    normalize_path(path);
    return path;
}

const char *unit_file_path(struct unit *unit, uint64_t number, struct string_pool *paths)
{
    unit = unit_in_program(unit);
    const struct line_table *table = unit_line_header(unit);
    struct path_entry *file =
        number < table->files.entries.count ? &table->files.entries.items[number] : NULL;
    if (!file || !file->name || file->full || !unit->file->sections.budget)
        return file ? file->full : NULL;

    const struct path_entry *directories = table->directories.entries.items;
    const size_t count = table->directories.entries.count;
    /* In DWARF 5 the first directory is the compiler's own, so it must not be joined to that. */
    const char *base = table->encoding.version == 5 && count ? directories[0].name : NULL;
    if (!base || (base[0] != '/' && unit->directory.kind))
        base = unit_string(unit, unit->directory);
    const bool listed = file->directory && file->directory < count;
    char *path = join_path(base, listed ? directories[file->directory].name : NULL, file->name);
    debug_spend(&unit->file->sections, strlen(path) / 2);
    file->full = string_intern(paths, path);
    free(path);
    return file->full;
}

void line_table_free(struct line_table *table)
{
    if (!table)
        return;
    array_free(&table->directories.entries);
    array_free(&table->files.entries);
    array_free(&table->rows);
    range_index_free(&table->by_address);
    free(table);
}
