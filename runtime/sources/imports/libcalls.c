/* libcalls.c: counts calls of imported functions, by call site. */
#include "base/own_code.h"
#include "base/recording.h"
#include "count/hooks_seen.h"
#include "modules/modules.h"
#include "sources/imports/import.h"
#include "thread/thread.h"

/* libcprof.a calls libc through the program's table, also while its own state is half made. */
static bool is_own_call(uintptr_t site)
{
    return range_has(own_code(), site) || (this_thread && this_thread->unrecorded);
}

static void set_target(struct cprof_libcall *item, const struct import *import)
{
    const uintptr_t target = load_relaxed(&import->target);
    item->target = target == import->unresolved ? import->expected : target;
    item->target_module = item->target ? module_at(item->target) : 0;
}

static __attribute__((noinline)) struct cprof_libcall *
add_item(struct lane *lane, struct import *import, uintptr_t site)
{
    struct cprof_libcall wanted = {.site = site, .site_module = module_at(site - 1)};
    set_target(&wanted, import);
    /* Calls within a library or back to the program, and another copy's own, go in no file. */
    const bool counts = wanted.site_module != wanted.target_module &&
                        !range_has(module_program(), wanted.target) &&
                        !module_is_runtime_code(wanted.site_module, site);
    struct cprof_libcall *item =
        counts ? list_reserve(&lane->libcalls, NULL) : arena_take(&lane->sites.arena, sizeof *item);
    if (!item)
        return NULL;
    if (counts && !load_relaxed(&import->stored_name))
        store_relaxed(&import->stored_name, store_string(import->name));
    wanted.name = load_relaxed(&import->stored_name);
    *item = wanted;
    if (counts) {
        list_commit(&lane->libcalls);
        note_hooks_seen(CPROF_HOOKS_LIBCALLS);
    }
    site_table_add(&lane->sites, (struct site_entry){.site = site,
                                                     .target = (uintptr_t)import,
                                                     .count = &item->calls,
                                                     .module = item->site_module});
    return item;
}

void libcall_count(struct import *import, uintptr_t site)
{
    if (is_own_call(site))
        return;
    struct lane *lane = thread_acquire_lane((uintptr_t)&site);
    if (!lane)
        return;
    uint8_t *counter = (uint8_t *)site_counter(&lane->sites, site, (uintptr_t)import);
    struct cprof_libcall *item =
        counter ? (struct cprof_libcall *)(counter - offsetof(struct cprof_libcall, calls)) : NULL;
    if (!item)
        item = add_item(lane, import, site);
    else if (!item->target)
        set_target(item, import);
    if (item)
        store_relaxed(&item->calls, item->calls + count_step());
    else
        store_loss(CPROF_LOSS_CALLS, 1);
    lane_release(lane);
}
