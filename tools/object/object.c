#include "object/object.h"

#include "object/data_symbols.h"
#include "object/debug_file.h"
#include "object/debuginfod.h"
#include "object/dwarf/dwarf.h"
#include "object/dwarf/sections.h"
#include "object/frame_table.h"
#include "object/perf_map.h"
#include "object/symbol_table.h"
#include "object/vdso.h"

#include <elf.h>

struct object {
    char *path, *debug_path;
    struct debug_dirs dirs;
    struct elf_file elf, debug, supplement;
    bool sought_debug_file, has_mini_debug_info, read_symbols;
    enum weak_symbols weak;
    struct symbol_table symbols;
    struct frame_table frames;
    struct dwarf *dwarf;
    struct error problem;
};

static struct object *adopt(struct elf_file *elf, const char *path, struct error *error)
{
    if (!elf->supported) {
        fail(error, "%s: built for %s; only 64-bit little-endian programs can be read", path,
             elf_machine_name(elf->machine));
        elf_close(elf);
        return NULL;
    }
    struct object *object = allocate(1, sizeof *object);
    object->path = copy_string(path);
    object->elf = *elf;
    return object;
}

struct object *object_open(const char *path, struct debug_dirs dirs, struct error *error)
{
    struct elf_file elf;
    struct object *object = elf_open(&elf, path, error) ? adopt(&elf, path, error) : NULL;
    if (object)
        object->dirs = dirs;
    return object;
}

struct object *object_find(const char *build_id, const char *old_path, struct debug_dirs dirs,
                           struct error *error)
{
    char *path = find_moved_file(build_id, old_path, dirs, error);
    struct object *object = path ? object_open(path, dirs, error) : NULL;
    free(path);
    return object;
}

struct object *object_from_bytes(struct bytes image, const char *name, struct error *error)
{
    struct elf_file elf;
    return elf_parse(&elf, image, name, error) ? adopt(&elf, name, error) : NULL;
}

struct object *object_of_own_vdso(void)
{
    struct error ignored;
    const struct bytes image = own_vdso();
    struct object *object = image.size ? object_from_bytes(image, "the vDSO", &ignored) : NULL;
    /* Its weak aliases, such as clock_gettime, are the names of other functions in libc. */
    if (object)
        object->weak = WEAK_IGNORED;
    return object;
}

struct object *object_of_perf_map(const char *path)
{
    FILE *map = fopen(path, "re");
    if (!map)
        return NULL;
    struct object *object = allocate(1, sizeof *object);
    object->path = copy_string(path);
    object->read_symbols = true;
    if (symbol_table_read_perf_map(&object->symbols, map))
        fail(&object->problem, "it gives some addresses to several functions in turn, and all "
                               "their time goes to the last");
    (void)fclose(map);
    return object;
}

void object_close(struct object *object)
{
    if (!object)
        return;
    dwarf_close(object->dwarf);
    symbol_table_free(&object->symbols);
    frame_table_free(&object->frames);
    elf_close(&object->elf);
    if (object->has_mini_debug_info)
        free((void *)object->debug.image.data);
    elf_close(&object->debug);
    elf_close(&object->supplement);
    free(object->path);
    free(object->debug_path);
    free(object);
}

const char *object_path(const struct object *object)
{
    return object->path;
}

const struct elf_file *object_elf(const struct object *object)
{
    return &object->elf;
}

/* Empty if there is none, or no need for one. */
static const struct elf_file *debug_file(struct object *object)
{
    if (object->sought_debug_file)
        return &object->debug;
    object->sought_debug_file = true;
    if (object->elf.mapped && !elf_has_debug_info(&object->elf))
        object->debug_path = open_debug_file(&object->debug, &object->elf, object->path,
                                             object->dirs, &object->problem);
    if (!object->debug_path && !elf_section_of_type(&object->elf, SHT_SYMTAB))
        object->has_mini_debug_info =
            open_mini_debug_info(&object->debug, &object->elf, &object->problem);
    return &object->debug;
}

static struct symbol_table *symbols_of(struct object *object)
{
    if (!object->read_symbols)
        symbol_table_read(&object->symbols, &object->elf, debug_file(object), object->weak);
    object->read_symbols = true;
    return &object->symbols;
}

static struct dwarf *dwarf_of(struct object *object)
{
    if (object->dwarf)
        return object->dwarf;
    const bool separate = elf_has_debug_info(debug_file(object));
    const struct elf_file *elf = separate ? &object->debug : &object->elf;
    /* Debian's stripped programs keep their link to the supplement, and have no use for it. */
    const bool supplemented =
        elf->mapped && elf_has_debug_info(elf) &&
        open_supplement(&object->supplement, elf, separate ? object->debug_path : object->path,
                        object->dirs, &object->problem);
    const struct dwarf_origin origin = {object->elf.mapped ? object->path : NULL,
                                        object->debug_path, object->dirs};
    object->dwarf =
        dwarf_open(elf, supplemented ? &object->supplement : NULL, origin, &object->problem);
    return object->dwarf;
}

struct symbol_list object_symbols(struct object *object)
{
    const struct symbol_table *table = symbols_of(object);
    return (struct symbol_list){table->symbols.items, table->symbols.count};
}

const struct symbol *object_symbol_at(struct object *object, uint64_t address)
{
    return symbol_table_at(symbols_of(object), address);
}

const struct symbol *object_symbol_named(struct object *object, const char *name)
{
    return symbol_table_named(symbols_of(object), name);
}

struct symbol object_nameless_at(struct object *object, uint64_t address)
{
    const struct address_range *found = frame_table_find(&object->frames, &object->elf, address);
    return found ? (struct symbol){.address = found->start, .size = found->end - found->start}
                 : (struct symbol){0};
}

bool object_variable_at(struct object *object, uint64_t address, struct symbol *variable)
{
    return find_data_symbol(&object->elf, address, variable) ||
           find_data_symbol(debug_file(object), address, variable);
}

void object_folded_names(struct object *object, uint64_t address, struct name_list *names)
{
    symbol_table_folded_names(symbols_of(object), address, names);
    /* gold drops the symbol of a static function that it folds, but not its debug information. */
    if (elf_section_named(&object->elf, ".note.gnu.gold-version"))
        dwarf_folded_names(dwarf_of(object), address, names);
}

bool object_is_stripped(struct object *object)
{
    return !elf_section_of_type(&object->elf, SHT_SYMTAB) &&
           !elf_section_of_type(debug_file(object), SHT_SYMTAB);
}

struct source_frames object_frames_at(struct object *object, uint64_t address)
{
    return dwarf_frames_at(dwarf_of(object), address);
}

bool object_function_at(struct object *object, uint64_t address, struct source_function *function)
{
    return dwarf_function_at(dwarf_of(object), address, function);
}

struct line_ranges object_lines_in(struct object *object, uint64_t start, uint64_t end)
{
    return dwarf_lines_in(dwarf_of(object), start, end);
}

bool object_has_debug_info(struct object *object)
{
    return elf_has_debug_info(&object->elf) || elf_has_debug_info(debug_file(object));
}

char *object_fetch_source(struct object *object, const char *path)
{
    char *build_id = bytes_in_hex(object->elf.build_id);
    char *fetched = NULL;
    if (path[0] == '/' && (is_from_debuginfod(object->path, build_id) ||
                           is_from_debuginfod(object->debug_path, build_id)))
        fetched = debuginfod_find("source", build_id, path, &object->problem);
    free(build_id);
    return fetched;
}

const char *object_debug_problem(const struct object *object)
{
    return object->problem.message[0] ? object->problem.message : NULL;
}
