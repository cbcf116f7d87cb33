#include "object/dwarf/sections.h"

#include "object/inflate.h"

#include <elf.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    COMPRESSED_ZSTD = 2,
    /* A real section inflates to a few times its whole file at most, and takes a step a byte. */
    MAX_INFLATION = 32,
    STEPS_PER_BYTE = 16,
    SPARE_STEPS = 1 << 14,
};

static const char *const section_names[DEBUG_SECTIONS] = {
    [DEBUG_INFO] = "info",
    [DEBUG_ABBREV] = "abbrev",
    [DEBUG_STR] = "str",
    [DEBUG_LINE] = "line",
    [DEBUG_LINE_STR] = "line_str",
    [DEBUG_RANGES] = "ranges",
    [DEBUG_RNGLISTS] = "rnglists",
    [DEBUG_ADDR] = "addr",
    [DEBUG_STR_OFFSETS] = "str_offsets",
};

bool debug_problem(struct debug_sections *sections, const char *message)
{
    return !sections->problem->message[0] && fail(sections->problem, "%s", message);
}

bool debug_corrupt(struct debug_sections *sections, enum debug_section which, uint64_t offset)
{
    return !sections->problem->message[0] &&
           fail(sections->problem, "its .debug_%s section is damaged near offset 0x%" PRIx64,
                section_names[which], offset);
}

bool debug_spend(struct debug_sections *sections, uint64_t steps)
{
    if (steps > sections->budget) {
        sections->budget = 0;
        return debug_problem(sections, "its debug information is damaged: it repeats itself far "
                                       "more than a compiler's would");
    }
    sections->budget -= steps;
    return true;
}

static const struct elf_section *find_section(const struct elf_file *elf, enum debug_section which)
{
    char name[sizeof ".zdebug_str_offsets"];
    snprintf(name, sizeof name, ".debug_%s", section_names[which]);
    const struct elf_section *section = elf_section_named(elf, name);
    snprintf(name, sizeof name, ".zdebug_%s", section_names[which]);
    if (!section)
        section = elf_section_named(elf, name);
    return section && section->contents.size ? section : NULL;
}

bool elf_has_debug_info(const struct elf_file *elf)
{
    return find_section(elf, DEBUG_INFO) != NULL;
}

static void decompress(struct debug_sections *sections, enum debug_section which, struct cursor in,
                       uint64_t size)
{
    if (in.overrun || size / MAX_INFLATION > sections->elf->image.size) {
        debug_corrupt(sections, which, 0);
        return;
    }
    struct loaded_section *section = &sections->loaded[which];
    section->inflated = allocate(size, 1);
    if (inflate_zlib((struct bytes){in.next, cursor_left(&in)}, section->inflated, size))
        section->contents = (struct bytes){section->inflated, size};
    else
        debug_corrupt(sections, which, 0);
}

static void load(struct debug_sections *sections, enum debug_section which)
{
    const struct elf_section *section = find_section(sections->elf, which);
    if (!section)
        return;
    struct cursor in = cursor_over(section->contents.data, section->contents.size);
    if (section->flags & SHF_COMPRESSED) {
        Elf64_Chdr header = {0};
        bytes_item(section->contents, 0, &header, sizeof header);
        cursor_take(&in, sizeof header);
        if (header.ch_type == COMPRESSED_ZSTD)
            debug_problem(sections, "its debug sections are compressed with zstd; use -gz=zlib, or "
                                    "objcopy --decompress-debug-sections");
        else
            decompress(sections, which, in, header.ch_size);
    } else if (section->name[1] == 'z') {
        cursor_take(&in, strlen("ZLIB"));
        const uint64_t size = __builtin_bswap64(cursor_uint(&in, sizeof size));
        decompress(sections, which, in, size);
    } else {
        sections->loaded[which].contents = section->contents;
    }
}

struct bytes debug_section(struct debug_sections *sections, enum debug_section which)
{
    struct loaded_section *section = &sections->loaded[which];
    if (!section->loaded) {
        section->loaded = true;
        load(sections, which);
        sections->budget += SPARE_STEPS + section->contents.size * STEPS_PER_BYTE;
    }
    return section->contents;
}

struct cursor debug_cursor(struct debug_sections *sections, enum debug_section which,
                           uint64_t offset)
{
    const struct bytes contents = debug_section(sections, which);
    struct cursor in = cursor_over(contents.data, contents.size);
    cursor_take(&in, offset);
    return in;
}

void debug_sections_free(struct debug_sections *sections)
{
    for (size_t i = 0; i < DEBUG_SECTIONS; i++)
        free(sections->loaded[i].inflated);
}
