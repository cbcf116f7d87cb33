#include "object/debug_file.h"

#include "base/crc32.h"
#include "base/path.h"
#include "object/decompress.h"
#include "object/dwarf/sections.h"
#include "object/dwarf/values.h"
#include "object/file_search.h"

#include <elf.h>
#include <string.h>

static bool is_in_hex(struct bytes id, const char *hex)
{
    char *own = bytes_in_hex(id);
    const bool same = strcmp(own, hex) == 0;
    free(own);
    return same;
}

static struct cursor section_cursor(const struct elf_file *elf, const char *name)
{
    const struct elf_section *section = elf_section_named(elf, name);
    return section ? cursor_over(section->contents.data, section->contents.size)
                   : (struct cursor){0};
}

/* A section that names another file, and what identifies that file. */
struct link {
    const char *name; /* "" if there is no link. */
    struct bytes identity;
};

/* .gnu_debuglink and .gnu_debugaltlink: a name, then a padded checksum or a build-id. */
static struct link read_gnu_link(const struct elf_file *elf, const char *section)
{
    struct cursor in = section_cursor(elf, section);
    const char *name = read_string(&in);
    return (struct link){cursor_left(&in) ? name : "", {in.next, cursor_left(&in)}};
}

/* DWARF 5's .debug_sup: a version, whether this file is the supplement, a name, a checksum. The
 * supplement's own has the same checksum and no name. */
static struct link read_supplement_link(const struct elf_file *elf)
{
    struct cursor in = section_cursor(elf, ".debug_sup");
    cursor_take(&in, 3);
    const char *name = read_string(&in);
    const struct cursor checksum = read_span(&in, read_uleb128(&in));
    return (struct link){name, {checksum.next, cursor_left(&checksum)}};
}

static enum match judge_debug_file(const struct elf_file *candidate,
                                   const struct wanted_file *wanted)
{
    /* A link may have the object's own name, and mean a file in another directory. */
    if (bytes_equal(candidate->image, wanted->original->image))
        return MATCH_USELESS;
    const bool is_same_build =
        *wanted->build_id && candidate->build_id.size
            ? is_in_hex(candidate->build_id, wanted->build_id)
            : wanted->has_checksum &&
                  crc32_of(candidate->image.data, candidate->image.size) == wanted->checksum;
    return !is_same_build                               ? MATCH_OTHER_BUILD
           : elf_has_debug_info(candidate)              ? MATCH_PERFECT
           : elf_section_of_type(candidate, SHT_SYMTAB) ? MATCH_PARTIAL
                                                        : MATCH_USELESS;
}

char *open_debug_file(struct elf_file *debug, const struct elf_file *elf, const char *path,
                      struct debug_dirs dirs, struct error *problem)
{
    char *build_id = bytes_in_hex(elf->build_id);
    struct file_search search = {
        .judge = judge_debug_file, .wanted = {.build_id = build_id, .original = elf}, .dirs = dirs};
    const struct link link = read_gnu_link(elf, ".gnu_debuglink");
    const size_t size = sizeof search.wanted.checksum;
    search.wanted.has_checksum =
        bytes_item(bytes_slice(link.identity, link.identity.size - size, size), 0,
                   &search.wanted.checksum, size);

    search_build_id_links(&search, ".debug");
    if (*link.name)
        search_name(&search, link.name, path);
    for (size_t i = 0; i < dirs.count; i++) {
        search_path(&search, format_string("%s/%s.debug", dirs.paths[i], last_component(path)));
        search_path(&search, format_string("%s/%s", dirs.paths[i], last_component(path)));
    }
    search_trees(&search, *build_id ? build_id : link.name);
    search_servers(&search, "debuginfo", problem);
    if (!search.found_path && search.mismatch.message[0])
        fail(problem, "the debug file %s is from another build", search.mismatch.message);
    free(build_id);
    *debug = search.found;
    return search.found_path;
}

bool open_mini_debug_info(struct elf_file *debug, const struct elf_file *elf, struct error *problem)
{
    const struct elf_section *section = elf_section_named(elf, ".gnu_debugdata");
    if (!section || !section->contents.size)
        return false;
    struct bytes image = {0};
    if (decompress_xz(section->contents, elf->image.size * MAX_INFLATION, &image) ==
        DECOMPRESSION_NO_LIBRARY)
        return fail(problem, "its symbols are compressed with xz; install " XZ_LIBRARY);
    struct error ignored;
    if (elf_parse(debug, image, "", &ignored))
        return true;
    free((void *)image.data);
    *debug = (struct elf_file){0};
    return fail(problem, "its .gnu_debugdata section is damaged");
}

static enum match judge_supplement(const struct elf_file *candidate,
                                   const struct wanted_file *wanted)
{
    const struct link own = read_supplement_link(candidate);
    const struct bytes id = own.identity.data && !*own.name ? own.identity : candidate->build_id;
    return is_in_hex(id, wanted->build_id) ? MATCH_PERFECT : MATCH_OTHER_BUILD;
}

bool open_supplement(struct elf_file *supplement, const struct elf_file *elf, const char *path,
                     struct debug_dirs dirs, struct error *problem)
{
    struct link link = read_gnu_link(elf, ".gnu_debugaltlink");
    if (!*link.name)
        link = read_supplement_link(elf);
    if (!*link.name)
        return false;
    char *id = bytes_in_hex(link.identity);
    struct file_search search = {.judge = judge_supplement, .wanted.build_id = id, .dirs = dirs};
    search_build_id_links(&search, ".debug");
    if (link.name[0] == '/')
        search_path(&search, copy_string(link.name));
    search_name(&search, link.name, path);
    search_trees(&search, id);
    search_trees(&search, last_component(link.name));
    search_servers(&search, "debuginfo", problem);
    free(id);
    free(search.found_path);
    *supplement = search.found;
    return search.match == MATCH_PERFECT ||
           fail(problem, "part of its debug information is in %s, which is %s", link.name,
                search.mismatch.message[0] ? "from another build" : "missing");
}

static enum match judge_moved_file(const struct elf_file *candidate,
                                   const struct wanted_file *wanted)
{
    return !is_in_hex(candidate->build_id, wanted->build_id) ? MATCH_OTHER_BUILD
           : candidate->debug_only                           ? MATCH_PARTIAL
                                                             : MATCH_PERFECT;
}

char *find_moved_file(const char *build_id, const char *old_path, struct debug_dirs dirs,
                      struct error *problem)
{
    struct file_search search = {
        .judge = judge_moved_file, .wanted.build_id = build_id, .dirs = dirs};
    for (size_t i = 0; i < dirs.count; i++) {
        search_path(&search, format_string("%s/%s", dirs.paths[i], old_path + (*old_path == '/')));
        search_path(&search, format_string("%s/%s", dirs.paths[i], last_component(old_path)));
    }
    search_build_id_links(&search, "");
    search_build_id_links(&search, ".debug");
    search_trees(&search, build_id);
    search_servers(&search, "executable", problem);
    if (!search.found_path)
        search_servers(&search, "debuginfo", problem);
    elf_close(&search.found);
    return search.found_path;
}
