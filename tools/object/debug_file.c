#include "object/debug_file.h"

#include "base/path.h"

#include <stdio.h>
#include <string.h>

#define SYSTEM_DEBUG_DIR "/usr/lib/debug"

struct search {
    struct bytes build_id; /* What the file must have; failing that, the checksum. */
    bool has_checksum;
    uint32_t checksum;
    const struct elf_file *original;

    struct elf_file *found;
    char *found_path, *mismatched_path;
};

static uint32_t crc32_of(struct bytes bytes)
{
    uint32_t table[256];
    for (uint32_t i = 0; i < COUNT_OF(table); i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++)
            table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xedb88320U : 0);
    }
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < bytes.size; i++)
        crc = crc >> 8 ^ table[(crc ^ bytes.data[i]) & 0xff];
    return ~crc;
}

static bool is_wanted(const struct search *search, const struct elf_file *candidate)
{
    if (search->build_id.size && candidate->build_id.size)
        return bytes_equal(search->build_id, candidate->build_id);
    return search->has_checksum && crc32_of(candidate->image) == search->checksum;
}

/* Takes over `path`. */
static void try_path(struct search *search, char *path)
{
    struct error ignored;
    if (search->found_path || !elf_open(search->found, path, &ignored)) {
        free(path);
        return;
    }
    /* A link may have the object's own name, and mean a file in another directory. */
    const bool is_original = bytes_equal(search->found->image, search->original->image);
    if (!is_original && is_wanted(search, search->found)) {
        search->found_path = path;
        return;
    }
    elf_close(search->found);
    if (!is_original && !search->mismatched_path)
        search->mismatched_path = path;
    else
        free(path);
}

static void try_build_id(struct search *search, struct debug_dirs dirs)
{
    const struct bytes id = search->build_id;
    if (id.size < 2)
        return;
    char *hex = allocate(id.size + 1, 2);
    for (size_t i = 0; i < id.size; i++)
        snprintf(hex + 2 * i, 3, "%02x", id.data[i]);
    for (size_t i = 0; i <= dirs.count; i++) {
        const char *root = i < dirs.count ? dirs.paths[i] : SYSTEM_DEBUG_DIR;
        try_path(search, format_string("%s/.build-id/%.2s/%s.debug", root, hex, hex + 2));
    }
    free(hex);
}

/* Links are relative to where the file really is. */
static char *real_directory(const char *path)
{
    char *real = realpath(path, NULL);
    char *slash = real ? strrchr(real, '/') : NULL;
    if (!slash) {
        free(real);
        return copy_string(".");
    }
    *slash = '\0';
    return real;
}

static void try_name(struct search *search, const char *name, const char *path,
                     struct debug_dirs dirs)
{
    char *directory = real_directory(path);
    for (size_t i = 0; i < dirs.count; i++) {
        try_path(search, format_string("%s/%s", dirs.paths[i], last_component(name)));
        try_path(search, format_string("%s%s/%s", dirs.paths[i], directory, name));
    }
    try_path(search, format_string("%s/%s", directory, name));
    try_path(search, format_string("%s/.debug/%s", directory, name));
    try_path(search, format_string(SYSTEM_DEBUG_DIR "%s/%s", directory, name));
    free(directory);
}

/* Both kinds of link are a file name and then what identifies the file. */
static const char *read_link(const struct elf_file *elf, const char *name, struct bytes *identity)
{
    const struct elf_section *section = elf_section_named(elf, name);
    if (!section || !section->contents.size)
        return NULL;
    const struct bytes link = section->contents;
    const size_t size = strnlen((const char *)link.data, link.size) + 1;
    *identity = bytes_slice(link, size, link.size - size);
    return identity->size ? (const char *)link.data : NULL;
}

char *open_debug_file(struct elf_file *debug, const struct elf_file *elf, const char *path,
                      struct debug_dirs dirs, struct error *problem)
{
    struct search search = {.build_id = elf->build_id, .original = elf, .found = debug};
    struct bytes padded = {0};
    const char *link = read_link(elf, ".gnu_debuglink", &padded);
    const size_t size = sizeof search.checksum;
    search.has_checksum =
        bytes_item(bytes_slice(padded, padded.size - size, size), 0, &search.checksum, size);

    try_build_id(&search, dirs);
    if (link)
        try_name(&search, link, path, dirs);
    for (size_t i = 0; i < dirs.count; i++) {
        try_path(&search, format_string("%s/%s.debug", dirs.paths[i], last_component(path)));
        try_path(&search, format_string("%s/%s", dirs.paths[i], last_component(path)));
    }
    if (!search.found_path && search.mismatched_path)
        fail(problem, "the debug file %s is from another build", search.mismatched_path);
    free(search.mismatched_path);
    return search.found_path;
}

bool open_supplement(struct elf_file *supplement, const struct elf_file *elf, const char *path,
                     struct debug_dirs dirs, struct error *problem)
{
    struct search search = {.original = elf, .found = supplement};
    const char *link = read_link(elf, ".gnu_debugaltlink", &search.build_id);
    if (!link)
        return false;
    try_build_id(&search, dirs);
    if (link[0] == '/')
        try_path(&search, copy_string(link));
    try_name(&search, link, path, dirs);
    const bool found = search.found_path != NULL;
    free(search.found_path);
    free(search.mismatched_path);
    return found || fail(problem, "part of its debug information is in %s, which is missing", link);
}
