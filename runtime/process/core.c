/* core.c: the runtime's table of entry points, and the choice between copies of the runtime. */
#include "process/core.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

#include "base/next.h"
#include "base/startup.h"
#include "modules/module_facts.h"
#include "modules/module_scan.h"
#include "modules/modules.h"
#include "process/control.h"
#include "process/pause.h"
#include "process/process.h"
#include "sources/calls/blocks.h"
#include "sources/calls/calls.h"
#include "sources/calls/links.h"
#include "sources/heap/heap.h"
#include "sources/latency/latency.h"
#include "sources/patch/patch.h"
#include "thread/thread.h"

#define QUOTED(number) #number
#define AS_TEXT(number) QUOTED(number)

/* Symbols cannot be relied on to lead to another copy: it may be local to its library. */
__asm__(".pushsection .note.cprof, \"a\", %note\n"
        ".balign 4\n"
        ".long 6, 4, " AS_TEXT(HOOK_ABI) "\n"
                                         ".asciz \"cprof\"\n"
                                         ".balign 4\n"
                                         ".long this_core - .\n"
                                         ".popsection");

extern const struct core this_core __attribute__((alias("cprof_core_1"), visibility("hidden")));

struct search {
    const struct core *started;
    const char *own_library;
};

static int look_for_core(struct dl_phdr_info *module, size_t size, void *state)
{
    (void)size;
    struct search *search = state;
    uint32_t note_size = 0;
    const uint8_t *note = module_find_note(module->dlpi_addr, module->dlpi_phdr, module->dlpi_phnum,
                                           "cprof", HOOK_ABI, &note_size);
    if (!note || note_size != sizeof(int32_t))
        return 0;
    const struct core *core = (const struct core *)(note + *(const int32_t *)note);
    if (core == &this_core)
        search->own_library = module->dlpi_name;
    /* A copy that is not relocated yet does not point into itself. */
    else if (core->self == core && *core->started)
        search->started = core;
    return 0;
}

static void keep_loaded(const char *library)
{
    /* By name, since a static link warns of any mention of dlopen. */
    if (!RUNTIME_IS_SHARED && library && library[0] && NEXT(dlopen))
        NEXT(dlopen)(library, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

const struct core *core_in_use(void)
{
    static const struct core *chosen;
    if (!load_published(&chosen)) {
        const int saved = errno;
        struct search search = {0};
        dl_iterate_phdr(look_for_core, &search);
        publish(&chosen, search.started ? search.started : &this_core);
        if (!search.started) {
            process_start(core_library_loaded);
            keep_loaded(search.own_library);
        }
        errno = saved;
    }
    return chosen;
}

void core_library_loaded(void)
{
    core_in_use()->modules_changed(true);
}

static void modules_changed(bool loading)
{
    if (!startup_wait())
        return;
    const int saved = errno;
    fork_notice();
    modules_scan();
    if (loading) {
        heap_find_allocators();
        latency_find_functions();
        patch_loaded();
        heap_reach_unpatched();
    } else {
        patch_unloaded();
    }
    errno = saved;
}

static const struct core *attach(struct hook_set *hooks)
{
    const struct core *core = core_in_use();
    if (core != &this_core)
        return core->attach(hooks);
    if (!startup_wait())
        return NULL;
    fork_notice();
    if (!hooks->attached) {
        const struct address_range code = {hooks->code_start, hooks->code_end};
        modules_changed(true);
        module_set_runtime_code(code);
        patch_hooks_attached(code);
        heap_reach_unpatched();
        wipe_on_fork(hooks->link, hooks->link_room ? hooks->link_room : SMALLEST_PAGE);
        store_loss(CPROF_LOSS_EARLY_CALLS, hooks->early_calls);
        hooks->attached = true;
    }
    if (hooks->link->constructed)
        links_add(hooks->link);
    publish(&hooks->link->attached, true);
    return core;
}

static void detach(const struct hook_set *hooks)
{
    fork_notice();
    links_remove(hooks->link);
    module_unloading(hooks->code_start);
}

const struct core cprof_core_1 = {
    .self = &this_core,
    .started = &runtime_started,
    .attach = attach,
    .detach = detach,
    .modules_changed = modules_changed,
    .enter = call_enter,
    .exit = call_exit,
    .block = block_count,
    .set_paused = set_paused,
    .call_seq = control_call_seq,
    .snapshot = control_snapshot,
    .with_sampling = control_with_sampling,
};
