#include "modules/modules.h"

#include <limits.h>
#include <string.h>
#include <sys/mman.h>

#include "base/fork.h"
#include "base/index.h"
#include "base/system.h"
#include "file/store.h"
#include "modules/mappings.h"
#include "modules/module_map.h"

enum { FAILED_LOOKUPS = 64 };

enum module_state {
    MODULE_LOADED,
    MODULE_UNLOADING, /* Its last destructors may still run; it must be looked at before use. */
    MODULE_GONE,
};

struct module {
    struct cprof_module facts; /* First, since the map leads here. */
    const char *path;
    struct address_range runtime_code;
    enum module_state state;
    uint32_t times_loaded;
    uint64_t listed_by; /* The last scan that saw it in the loader's list, or 0. */
    bool is_lasting;
};

/* Only added to, and never freed, so that readers need no lock. Only pages in use are touched. */
static struct module *by_id[MAX_MODULES];
static uint32_t last_id, unloading_count;
uint32_t modules_generation;

static struct writer {
    struct lock lock;
    struct arena arena;
    struct item_list records;
    struct index by_identity; /* Made when first needed. */
    uint32_t indexed;
    unsigned failed_lookups;
    void (*changed)(void);
} writer RESET_ON_FORK;

static char path_buffer[PATH_MAX]; /* The lock holder's. */

static bool holds(const struct module *module, uintptr_t address)
{
    return address >= module->facts.start && address < module->facts.end;
}

static struct module *find_loaded(uintptr_t address)
{
    bool is_sure;
    struct module *found =
        (struct module *)module_map_find((struct address_range){address, address + 1}, &is_sure);
    if (found && load_relaxed(&found->state) == MODULE_LOADED)
        return found;
    const uint32_t last = is_sure ? 0 : load_published(&last_id);
    for (uint32_t id = 1; id <= last; id++)
        if (holds(by_id[id], address) && load_relaxed(&by_id[id]->state) == MODULE_LOADED)
            return by_id[id];
    return NULL;
}

static void record(const struct module *module)
{
    struct cprof_module *stored = list_reserve(&writer.records, NULL);
    if (!stored)
        return;
    *stored = module->facts;
    stored->path = store_string(module->path);
    list_commit(&writer.records);
}

static void set_state(struct module *module, enum module_state state)
{
    if (module->state == state)
        return;
    const bool was_loaded = module->state == MODULE_LOADED;
    if (module->state == MODULE_GONE)
        module_map_add(&module->facts);
    if (state == MODULE_GONE)
        module_map_remove(&module->facts);
    store_relaxed(&unloading_count, unloading_count + (state == MODULE_UNLOADING) -
                                        (module->state == MODULE_UNLOADING));
    store_relaxed(&module->listed_by, 0);
    store_relaxed(&module->state, state);
    add_relaxed(&modules_generation, 1);
    module->times_loaded += state == MODULE_LOADED;
    if (was_loaded || state == MODULE_LOADED)
        writer.changed();
}

static bool is_same(const struct module *module, const struct cprof_module *facts)
{
    return module->facts.start == facts->start && module->facts.end == facts->end &&
           module->facts.build_id_size == facts->build_id_size &&
           memcmp(module->facts.build_id, facts->build_id, facts->build_id_size) == 0;
}

static struct module *add(const struct cprof_module *facts, const char *path)
{
    const size_t path_size = strlen(path) + 1;
    struct module *module =
        last_id + 1 < MAX_MODULES ? arena_take(&writer.arena, sizeof *module + path_size) : NULL;
    if (!module)
        return NULL;
    *module = (struct module){.facts = *facts, .path = memcpy(module + 1, path, path_size)};
    module->facts.id = (cprof_module_id)(last_id + 1);
    record(module);
    by_id[module->facts.id] = module;
    publish(&last_id, module->facts.id);
    module_map_add(&module->facts);
    return module;
}

static struct index_key identity_of(const struct cprof_module *facts, const char *path)
{
    uint64_t hash = facts->file_mtime_ns;
    for (; *path; path++)
        hash = hash * 131 + (uint8_t)*path;
    for (size_t i = 0; i < facts->build_id_size; i++)
        hash = hash * 131 + facts->build_id[i];
    return (struct index_key){facts->start, facts->end, hash};
}

/* Holds the lock. The same build of the same file, if it has ever been at this place. */
static struct module *find_same(const struct cprof_module *facts, const char *path)
{
    /* Until one has left, there is none that the map does not have. */
    while (modules_generation && writer.indexed < last_id) {
        struct module *module = by_id[++writer.indexed];
        index_put(&writer.by_identity, &writer.arena, identity_of(&module->facts, module->path),
                  (uintptr_t)module);
    }
    struct module *module =
        modules_generation
            ? (struct module *)index_get(&writer.by_identity, identity_of(facts, path))
            : find_loaded(facts->start);
    return module && is_same(module, facts) &&
                   module->facts.file_mtime_ns == facts->file_mtime_ns &&
                   strcmp(module->path, path) == 0
               ? module
               : NULL;
}

/* Holds the lock. */
static void evict(struct address_range place)
{
    bool is_sure;
    for (struct cprof_module *old; (old = module_map_find(place, &is_sure));)
        set_state((struct module *)old, MODULE_GONE);
}

/* Holds the lock. A module that comes back to the same place keeps its id, and so its arcs. */
static struct module *notice(struct cprof_module *facts, const char *path)
{
    struct stat status;
    if (!facts->build_id_size && !(facts->flags & CPROF_MODULE_NO_FILE) &&
        file_status(path, &status, 0) == 0) {
        facts->file_size = (uint64_t)status.st_size;
        facts->file_mtime_ns = timespec_ns(status.st_mtim);
    }
    struct module *same = find_same(facts, path);
    if (!same || same->state == MODULE_GONE)
        evict((struct address_range){facts->start, facts->end});
    if (same && same->state == MODULE_GONE)
        set_state(same, MODULE_LOADED);
    return same ? same : add(facts, path);
}

static cprof_module_id look_up(uintptr_t address)
{
    lock_acquire(&writer.lock);
    const struct module *module = find_loaded(address);
    struct cprof_module facts;
    struct text path = text_in(path_buffer, sizeof path_buffer);
    if (!module && module_from_mappings(address, &facts, &path))
        module = notice(&facts, path.start);
    if (!module)
        writer.failed_lookups++;
    lock_release(&writer.lock);
    return module ? module->facts.id : 0;
}

cprof_module_id module_at(uintptr_t address)
{
    const struct module *module = find_loaded(address);
    if (module)
        return module->facts.id;
    /* Without /proc, stop asking. */
    return load_relaxed(&writer.failed_lookups) < FAILED_LOOKUPS && address_readable(address)
               ? look_up(address)
               : 0;
}

cprof_module_id module_at_guessing(uintptr_t address, cprof_module_id guess)
{
    return guess && holds(by_id[guess], address) &&
                   load_relaxed(&by_id[guess]->state) == MODULE_LOADED
               ? guess
               : module_at(address);
}

cprof_module_id module_known_at(uintptr_t address)
{
    const struct module *module = find_loaded(address);
    return module ? module->facts.id : 0;
}

const struct cprof_module *module_facts(cprof_module_id id)
{
    return &by_id[id]->facts;
}

bool module_is_lasting(cprof_module_id id)
{
    return load_relaxed(&by_id[id]->is_lasting);
}

void module_set_lasting(cprof_module_id id)
{
    if (id)
        store_relaxed(&by_id[id]->is_lasting, true);
}

bool module_is_still_there(cprof_module_id id)
{
    return id == 0 || load_relaxed(&by_id[id]->state) == MODULE_LOADED;
}

uint32_t module_times_loaded(cprof_module_id id)
{
    return id ? by_id[id]->times_loaded : 0;
}

struct address_range module_program(void)
{
    return last_id ? (struct address_range){by_id[1]->facts.start, by_id[1]->facts.end}
                   : (struct address_range){0, 0};
}

bool module_still_listed(uintptr_t address, const struct cprof_module *facts, uint64_t scan)
{
    struct module *known = find_loaded(address);
    if (!known || (facts ? !is_same(known, facts) : !load_relaxed(&known->listed_by)))
        return false;
    store_relaxed(&known->listed_by, scan);
    return true;
}

void module_listed(struct cprof_module *facts, const char *name, uintptr_t first_end, uint64_t scan)
{
    if (module_still_listed(facts->start, facts, scan))
        return;
    lock_acquire(&writer.lock);
    struct cprof_module mapped;
    struct text path = text_in(path_buffer, sizeof path_buffer);
    const bool named = name[0] == '/' || facts->flags & CPROF_MODULE_NO_FILE ||
                       !(mapping_path((struct address_range){facts->start, first_end}, &path) ||
                         module_from_mappings(facts->start, &mapped, &path));
    struct module *module = notice(facts, named ? name : path.start);
    if (module)
        store_relaxed(&module->listed_by, scan);
    lock_release(&writer.lock);
}

bool modules_finish_unloading(void)
{
    if (!load_relaxed(&unloading_count))
        return false;
    lock_acquire(&writer.lock);
    for (size_t i = module_map_count(); i > 0 && unloading_count; i--) {
        struct module *module = (struct module *)module_map_at(i - 1);
        if (module->state == MODULE_UNLOADING)
            set_state(module, MODULE_GONE);
    }
    lock_release(&writer.lock);
    return true;
}

/* The first call asks without reading. memcheck takes a read of unmapped memory for an error. */
static bool is_still_mapped(const struct module *module)
{
    const uintptr_t start = module->facts.start;
    return sys(SYS_madvise, start - start % SMALLEST_PAGE, 1, MADV_WILLNEED) != -ENOMEM &&
           address_readable(start);
}

void modules_drop_unlisted(uint64_t scan)
{
    lock_acquire(&writer.lock);
    for (size_t i = module_map_count(); i > 0; i--) {
        struct module *module = (struct module *)module_map_at(i - 1);
        /* The list lacks generated code, and libraries in the loader's other namespaces. */
        if (module->state == MODULE_LOADED && load_relaxed(&module->listed_by) < scan &&
            !is_still_mapped(module))
            set_state(module, MODULE_GONE);
    }
    lock_release(&writer.lock);
}

void module_unloading(uintptr_t address)
{
    lock_acquire(&writer.lock);
    struct module *module = find_loaded(address);
    if (module && !(module->facts.flags & (CPROF_MODULE_PROGRAM | CPROF_MODULE_RUNTIME)))
        set_state(module, MODULE_UNLOADING);
    lock_release(&writer.lock);
}

void module_set_runtime_code(struct address_range code)
{
    const cprof_module_id id = module_at(code.start);
    if (id)
        by_id[id]->runtime_code = code;
}

void module_add_runtime_code(struct address_range code)
{
    struct cprof_module facts = {
        .start = code.start, .end = code.end, .flags = CPROF_MODULE_NO_FILE | CPROF_MODULE_RUNTIME};
    lock_acquire(&writer.lock);
    notice(&facts, "cprof");
    lock_release(&writer.lock);
    module_set_runtime_code(code);
}

bool module_is_runtime_code(cprof_module_id id, uintptr_t address)
{
    return id && range_has(by_id[id]->runtime_code, address);
}

void modules_begin(void (*changed)(void))
{
    writer.records = ITEM_LIST(CPROF_TAG_MODULE, struct cprof_module);
    writer.changed = changed;
    module_map_clear();
    unloading_count = 0;
    for (uint32_t id = 1; id <= last_id; id++) {
        record(by_id[id]);
        unloading_count += by_id[id]->state == MODULE_UNLOADING;
        if (by_id[id]->state != MODULE_GONE)
            module_map_add(&by_id[id]->facts);
    }
}
