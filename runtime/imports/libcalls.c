/* libcalls.c: counts calls of imported functions, by call site. */
#include "imports/import.h"
#include "process/modules.h"
#include "process/process.h"
#include "process/thread.h"

extern const char __start_cprof_text[] __attribute__((visibility("hidden")));
extern const char __stop_cprof_text[] __attribute__((visibility("hidden")));

/* libcprof.a calls libc through the program's table, also while its own state is half made. */
static bool is_own_call(uintptr_t site)
{
    const struct stretch code = {(uintptr_t)__start_cprof_text, (uintptr_t)__stop_cprof_text};
    return stretch_has(code, site) || (this_thread && this_thread->unrecorded);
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
                        !stretch_has(module_program(), wanted.target) &&
                        !module_is_runtime_code(wanted.site_module, site);
    struct cprof_libcall *item =
        counts ? list_reserve(&lane->libcall_list, NULL) : arena_take(&lane->arena, sizeof *item);
    if (!item)
        return NULL;
    if (counts && !load_relaxed(&import->stored_name))
        store_relaxed(&import->stored_name, store_string(import->name));
    wanted.name = load_relaxed(&import->stored_name);
    *item = wanted;
    if (counts) {
        list_commit(&lane->libcall_list);
        process_saw_hooks(CPROF_HOOKS_LIBCALLS);
    }
    index_put(&lane->libcalls, &lane->arena, (struct index_key){site, (uintptr_t)import, 0},
              (uintptr_t)item);
    return item;
}

void libcall_count(struct import *import, uintptr_t site)
{
    if (is_own_call(site))
        return;
    struct lane *lane = thread_borrow_lane((uintptr_t)&site);
    if (!lane)
        return;
    struct cprof_libcall *item = (struct cprof_libcall *)index_get(
        &lane->libcalls, (struct index_key){site, (uintptr_t)import, 0});
    if (!item || (!module_is_loaded(item->site_module) && module_at(site - 1) != item->site_module))
        item = add_item(lane, import, site);
    else if (!item->target)
        set_target(item, import);
    if (item)
        store_relaxed(&item->calls, item->calls + load_relaxed(&lane->step));
    else
        store_loss(CPROF_LOSS_CALLS, 1);
    lane_give_back(lane);
}
