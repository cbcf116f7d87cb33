#include "object/dwarf/split.h"

#include "base/path.h"
#include "object/dwarf/package.h"
#include "object/file_search.h"

#include <string.h>

/* A .dwo or a .dwp. */
struct split_file {
    struct elf_file elf;
    struct debug_sections sections;
};

/* Makes `part` look like a .dwo file with this unit in it, and returns the unit; NULL if `whole`
 * lacks it. Either way `part` must be freed. */
static struct unit *read_part(struct dwarf_file *part, struct debug_sections *whole, uint64_t id)
{
    static const enum debug_section needed[] = {DEBUG_INFO, DEBUG_ABBREV, DEBUG_STR,
                                                DEBUG_STR_OFFSETS, DEBUG_RNGLISTS};
    struct bytes contents[DEBUG_SECTIONS] = {0};
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        contents[needed[i]] = debug_section(whole, needed[i]);
    const struct bytes index = debug_section(whole, DEBUG_CU_INDEX);
    *part = (struct dwarf_file){0};
    if (index.size && !package_narrow(index, id, contents))
        return NULL;
    part->sections = debug_sections_within(whole, contents);
    dwarf_file_list_units(part);
    for (size_t i = 0; i < part->units.count; i++) {
        struct unit *unit = &part->units.items[i];
        struct entry root;
        if (unit_open(unit, &root) && unit->split_id == id)
            return unit;
    }
    return NULL;
}

static enum match judge_split_file(const struct elf_file *candidate,
                                   const struct wanted_file *wanted)
{
    struct error problem = {0};
    struct debug_sections whole = {.elf = candidate, .problem = &problem, .is_split = true};
    struct dwarf_file part;
    const bool has_unit = read_part(&part, &whole, wanted->unit_id) != NULL;
    dwarf_file_free(&part);
    debug_sections_free(&whole);
    /* One that cannot be read is kept for want of better, so that the user hears why. */
    return has_unit ? MATCH_PERFECT : problem.message[0] ? MATCH_PARTIAL : MATCH_OTHER_BUILD;
}

/* The package has the program's name with .dwp added; a link to the program may have another. */
static void search_package(struct file_search *search, const char *path)
{
    char *real = realpath(path, NULL);
    char *name = format_string("%s.dwp", last_component(real ? real : path));
    search_path(search, format_string("%s.dwp", path));
    search_name(search, name, path);
    search_trees(search, name);
    free(name);
    free(real);
}

static void search_unit(struct file_search *search, struct dwarf_origin origin, const char *name,
                        const char *directory)
{
    search_path(search, name[0] != '/' && directory ? format_string("%s/%s", directory, name)
                                                    : copy_string(name));
    search_name(search, name, origin.path);
    search_name(search, last_component(name), origin.path);
    search_package(search, origin.path);
    if (origin.debug_path)
        search_package(search, origin.debug_path);
    search_trees(search, last_component(name));
}

static struct split_file *find_file(struct split_files *files, struct unit *skeleton)
{
    const char *name = unit_string(skeleton, skeleton->split_name);
    struct debug_sections *sections = &skeleton->file->sections;
    struct file_search search = {.judge = judge_split_file,
                                 .wanted.unit_id = skeleton->split_id,
                                 .dirs = files->origin.dirs};
    if (name && files->origin.path)
        search_unit(&search, files->origin, name, unit_string(skeleton, skeleton->directory));
    if (!search.found_path) {
        const bool is_stale = search.mismatch.message[0];
        char *message = format_string(
            "it was built with -gsplit-dwarf, and %s is %s, so inlined functions are not named; "
            "give --debug-dir the directory of its .dwo files or its .dwp",
            is_stale ? search.mismatch.message
            : name   ? name
                     : "a .dwo file",
            is_stale ? "from another build" : "missing");
        debug_problem(sections, message);
        free(message);
        return NULL;
    }
    free(search.found_path);
    struct split_file *file = allocate(1, sizeof *file);
    file->elf = search.found;
    file->sections =
        (struct debug_sections){.elf = &file->elf, .problem = sections->problem, .is_split = true};
    array_push(&files->opened, file);
    if (debug_section(&file->sections, DEBUG_CU_INDEX).size)
        files->package = file;
    return file;
}

static struct unit *take_unit(struct split_files *files, struct split_file *file,
                              struct unit *skeleton)
{
    if (!file)
        return NULL;
    struct dwarf_file *part = allocate(1, sizeof *part);
    array_push(&files->parts, part);
    struct unit *unit = read_part(part, &file->sections, skeleton->split_id);
    if (unit) {
        unit->skeleton = skeleton;
        unit->base_address = skeleton->base_address;
    }
    return unit;
}

struct unit *open_split_unit(struct split_files *files, struct unit *skeleton)
{
    struct unit *unit = take_unit(files, files->package, skeleton);
    return unit ? unit : take_unit(files, find_file(files, skeleton), skeleton);
}

void split_files_free(struct split_files *files)
{
    for (size_t i = 0; i < files->parts.count; i++) {
        dwarf_file_free(files->parts.items[i]);
        free(files->parts.items[i]);
    }
    for (size_t i = 0; i < files->opened.count; i++) {
        debug_sections_free(&files->opened.items[i]->sections);
        elf_close(&files->opened.items[i]->elf);
        free(files->opened.items[i]);
    }
    array_free(&files->parts);
    array_free(&files->opened);
}
