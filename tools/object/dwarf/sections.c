#include "object/dwarf/sections.h"

#include "object/decompress.h"
#include "object/inflate.h"

#include <elf.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    COMPRESSED_ZSTD = 2,
    STEPS_PER_BYTE = 16, /* A real section takes about one. */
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
    [DEBUG_CU_INDEX] = "cu_index",
};

static const char *name_suffix(enum debug_section which, bool is_split)
{
    return is_split && which != DEBUG_CU_INDEX ? ".dwo" : "";
}

bool debug_problem(struct debug_sections *sections, const char *message)
{
    return !sections->problem->message[0] && fail(sections->problem, "%s", message);
}

bool debug_corrupt(struct debug_sections *sections, enum debug_section which, uint64_t offset)
{
    return !sections->problem->message[0] &&
           fail(sections->problem, "its .debug_%s%s section is damaged near offset 0x%" PRIx64,
                section_names[which], name_suffix(which, sections->is_split), offset);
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

/* The last of that name: in a .dwo file gcc puts a .debug_info.dwo for each type unit first. */
static const struct elf_section *find_section(const struct elf_file *elf, enum debug_section which,
                                              bool is_split)
{
    char name[sizeof "debug_str_offsets.dwo"];
    snprintf(name, sizeof name, "debug_%s%s", section_names[which], name_suffix(which, is_split));
    for (size_t i = elf->sections.count; i--;) {
        const struct elf_section *section = &elf->sections.items[i];
        const char *own = section->name;
        if (own[0] == '.' && strcmp(own + (own[1] == 'z' ? 2 : 1), name) == 0 &&
            section->contents.size)
            return section;
    }
    return NULL;
}

bool elf_has_debug_info(const struct elf_file *elf)
{
    return find_section(elf, DEBUG_INFO, false) != NULL;
}

static void decompress(struct debug_sections *sections, enum debug_section which, struct cursor in,
                       uint64_t size, uint32_t method)
{
    if (in.overrun || size / MAX_INFLATION > sections->elf->image.size) {
        debug_corrupt(sections, which, 0);
        return;
    }
    struct loaded_section *section = &sections->loaded[which];
    section->inflated = allocate(size, 1);
    const struct bytes stream = {in.next, cursor_left(&in)};
    const enum decompression result =
        method == COMPRESSED_ZSTD ? decompress_zstd(stream, section->inflated, size)
        : inflate_zlib(stream, section->inflated, size) ? DECOMPRESSED
                                                        : DECOMPRESSION_DAMAGED;
    if (result == DECOMPRESSED)
        section->contents = (struct bytes){section->inflated, size};
    else if (result == DECOMPRESSION_NO_LIBRARY)
        debug_problem(sections,
                      "its debug sections are compressed with zstd; install " ZSTD_LIBRARY);
    else
        debug_corrupt(sections, which, 0);
}

static void load(struct debug_sections *sections, enum debug_section which)
{
    const struct elf_section *section = find_section(sections->elf, which, sections->is_split);
    if (!section)
        return;
    struct cursor in = cursor_over(section->contents.data, section->contents.size);
    if (section->flags & SHF_COMPRESSED) {
        Elf64_Chdr header = {0};
        bytes_item(section->contents, 0, &header, sizeof header);
        cursor_take(&in, sizeof header);
        decompress(sections, which, in, header.ch_size, header.ch_type);
    } else if (section->name[1] == 'z') {
        cursor_take(&in, strlen("ZLIB"));
        const uint64_t size = __builtin_bswap64(cursor_uint(&in, sizeof size));
        decompress(sections, which, in, size, ELFCOMPRESS_ZLIB);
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

struct debug_sections debug_sections_within(struct debug_sections *whole,
                                            const struct bytes parts[DEBUG_SECTIONS])
{
    struct debug_sections sections = {
        .elf = whole->elf, .problem = whole->problem, .is_split = whole->is_split};
    uint64_t size = 0;
    for (size_t i = 0; i < DEBUG_SECTIONS; i++) {
        sections.loaded[i] = (struct loaded_section){.loaded = true, .contents = parts[i]};
        size += i == DEBUG_STR ? 0 : parts[i].size; /* All units share the strings. */
    }
    if (debug_spend(whole, size))
        sections.budget = SPARE_STEPS + size * STEPS_PER_BYTE;
    return sections;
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
