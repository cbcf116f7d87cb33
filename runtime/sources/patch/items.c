#include "sources/patch/items.h"

#include "base/fork.h"
#include "base/settings.h"
#include "count/hooks_seen.h"
#include "modules/modules.h"
#include "sources/patch/hot_sites.h"

struct call_lists call_lists_for(cprof_ref thread)
{
    struct call_lists lists = {ITEM_LIST(CPROF_TAG_CALL, struct cprof_call),
                               ITEM_LIST(CPROF_TAG_ROUTED_CALL, struct cprof_routed_call)};
    lists.plain.thread = lists.routed.thread = thread;
    return lists;
}

static const struct probe *probe_of_function(const struct patched *image, uintptr_t start)
{
    for (size_t low = 0, high = image->function_probes; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (image->probes[middle].target == start)
            return &image->probes[middle];
        if (image->probes[middle].target < start)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

/* If the site calls some other function, the target was reached by a jump that no probe saw, such
 * as a tail call through a pointer. Returns the function that most likely made it, or 0. */
static uintptr_t unseen_jumper(const struct patched *image, const struct probe *probe,
                               uintptr_t site)
{
    const uintptr_t branch = image && image->witness ? direct_call_at(image, site) : 0;
    if (!branch || code_branch_target(branch) == probe->target)
        return 0;
    const struct hot_site *hot = hot_site_behind(image, branch);
    const struct probe *called =
        hot ? patched_probe(image, hot->key) : probe_of_function(image, code_branch_target(branch));
    if (!called || called == probe || called->name || (hot && hot->passes_plt))
        return 0;
    return called->heir ? called->heir : called->target;
}

static cprof_ref stored_name(struct probe *probe)
{
    if (probe->name && (load_published(&probe->stored_depth) != (uint16_t)fork_depth ||
                        !load_relaxed(&probe->stored_name))) {
        store_relaxed(&probe->stored_name, store_string(probe->name));
        publish(&probe->stored_depth, (uint16_t)fork_depth);
    }
    return load_relaxed(&probe->stored_name);
}

static cprof_module_id module_of(const struct patched *image, uintptr_t address)
{
    return range_has(image->extent, address) ? image->facts.module : module_at(address);
}

struct cprof_call *call_item_add(struct call_lists *lists, const struct patched *image,
                                 uint32_t key, uintptr_t site)
{
    struct probe *probe = patched_probe(image, key);
    struct cprof_routed_call wanted = {
        .call = {.site = site,
                 .target = probe->target,
                 .runtime_key = key,
                 .site_module = site ? module_of(image, site - 1) : 0,
                 .target_module = probe->target ? module_of(image, probe->target) : 0},
        .jump = probe->jump,
        .name = stored_name(probe),
        .jump_module = image->facts.module,
        .flags = probe->flags,
    };
    const uintptr_t jumper = probe->jump || probe->name
                                 ? 0
                                 : unseen_jumper(patched_of(wanted.call.site_module), probe, site);
    if (jumper) {
        wanted.jump = jumper + 1;
        wanted.jump_module = wanted.call.site_module;
        wanted.flags |= CPROF_CALL_INFERRED;
    }
    if (probe->name && settings.libcalls)
        note_hooks_seen(CPROF_HOOKS_LIBCALLS);
    const bool is_routed = wanted.jump || wanted.flags;
    struct item_list *list = is_routed ? &lists->routed : &lists->plain;
    struct cprof_call *call = list_reserve(list, NULL);
    if (!call)
        return NULL;
    if (is_routed)
        *(struct cprof_routed_call *)call = wanted;
    else
        *call = wanted.call;
    list_commit(list);
    return call;
}
