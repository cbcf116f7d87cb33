#include "sources/patch/patch.h"

#include <errno.h>

#include "base/descriptors.h"
#include "base/next.h"
#include "base/settings.h"
#include "base/warn.h"
#include "count/hooks_seen.h"
#include "modules/linkage.h"
#include "modules/module_facts.h"
#include "modules/modules.h"
#include "sources/patch/choice.h"
#include "sources/patch/directory.h"
#include "sources/patch/redirection.h"
#include "sources/patch/rewrite.h"
#include "sources/patch/survey.h"
#include "stack/hook_layout.h"
#include "thread/thread.h"

static bool is_on;

/* What one walk over the loader's list is for. */
struct pass {
    enum { STARTING, LOADING, UNLOADING, EXITING } occasion;
    struct address_range hooks;
    bool is_idle; /* No other thread can be running the images from here on in the list. */
};

static cprof_module_id module_of(const struct dl_phdr_info *listed)
{
    return module_at(image_extent(listed).start);
}

static bool is_intact(const struct patched *image, const struct dl_phdr_info *listed)
{
    const struct survey segments = {.image = listed};
    return !image->witness || (survey_bytes_at(&segments, image->witness - sizeof(uint32_t),
                                               PF_X) >= sizeof(uint32_t) &&
                               range_has(image->area.range, code_branch_target(image->witness)));
}

static int mark_listed(struct dl_phdr_info *listed, size_t size, void *unused)
{
    (void)size, (void)unused;
    struct patched *image = patched_of(module_of(listed));
    if (image && is_intact(image, listed))
        image->is_listed = true;
    return 0;
}

static void drop_unloaded(void)
{
    for (struct patched *image = patched_first(); image; image = image->next)
        image->is_listed = false;
    dl_iterate_phdr(mark_listed, NULL);
    for (struct patched *image = patched_first(); image; image = image->next) {
        if (image->is_listed || image->stage == STAGE_ABSENT)
            continue;
        image->stage = STAGE_ABSENT;
        patched_release(image);
    }
}

static int choose(struct dl_phdr_info *listed, size_t size, void *state)
{
    (void)size;
    struct pass *pass = state;
    const cprof_module_id module = module_of(listed);
    struct patched *image = patched_of(module);
    if ((image && image->stage != STAGE_ABSENT) || (!image && !(image = patched_add(module))))
        return 0;
    image->stage = STAGE_CHOSEN;
    image->extent = image_extent(listed);
    image->is_libc = image_is_libc(listed);
    image->facts.state = (uint16_t)choice_for(listed);
    /* A library says that it has been loaded, unless it was linked without start-up code. Those
     * after it in the list came with it; one before it may have been running for a while. */
    pass->is_idle |= pass->occasion == LOADING && (range_has(image->extent, pass->hooks.start) ||
                                                   image_announces_itself(listed));
    image->was_idle = pass->is_idle;
    return 0;
}

static bool is_counted(uintptr_t address)
{
    const struct patched *image = address ? patched_of(module_at(address)) : NULL;
    return address ? image && image->was_idle && image->facts.state == CPROF_PATCH_COUNTED
                   : choice_is_all();
}

static bool is_redirected(const struct patched *image)
{
    for (const struct redirection *each = redirections_first(); each; each = each->next)
        if (range_has(image->extent, each->function))
            return true;
    return false;
}

static void lose_libcalls(const struct dl_phdr_info *listed)
{
    struct linkage linkage;
    if (linkage_read(listed, &linkage))
        store_loss(CPROF_LOSS_LIBCALLS, linkage.calls.count);
}

static void report_failure(struct patched *image, const struct dl_phdr_info *listed, int error)
{
    static bool has_warned;
    if (error != -ENOMEM && error != -EBUSY && !has_warned) {
        warn("calls are not counted: this system forbids changing code (", error_words(error), ")");
        has_warned = true;
    }
    if (image->facts.state == CPROF_PATCH_COUNTED)
        image->facts.state = error == -EBUSY    ? CPROF_PATCH_TOO_LATE
                             : error == -ENOMEM ? CPROF_PATCH_NO_MEMORY
                                                : CPROF_PATCH_FORBIDDEN;
    else
        lose_libcalls(listed);
}

static void rewrite(struct patched *image, const struct dl_phdr_info *listed,
                    struct address_range hooks)
{
    const bool counts = image->facts.state == CPROF_PATCH_COUNTED;
    const struct rewrite_request request = {
        .counts_entries = counts,
        .counts_imports = counts || (settings.libcalls && !image->is_libc),
        .only_plt = image_minds_its_code(listed),
        .is_counted = is_counted,
        .hooks = hooks,
    };
    if (image_is_off_limits(listed) || (!request.counts_imports && !is_redirected(image)))
        return;
    const int error = image->was_idle ? rewrite_image(image, listed, &request) : -EBUSY;
    if (error && request.counts_imports)
        report_failure(image, listed, error);
}

static void record(const struct patched *image)
{
    if (image->recorded.state == CPROF_PATCH_COUNTED)
        note_hooks_seen(CPROF_HOOKS_PATCH);
    patched_record(image);
}

/* Either with libcprof.so, or with a copy of the runtime, which has a note. */
static bool is_linked_with_cprof(const struct dl_phdr_info *listed)
{
    uint32_t size;
    return image_needs(listed, "cprof_core_1") ||
           module_find_note(listed->dlpi_addr, listed->dlpi_phdr, listed->dlpi_phnum, "cprof",
                            HOOK_ABI, &size);
}

static int patch(struct dl_phdr_info *listed, size_t size, void *state)
{
    (void)size;
    const struct pass *pass = state;
    struct patched *image = patched_of(module_of(listed));
    if (!image || image->stage != STAGE_CHOSEN)
        return 0;
    const bool has_attached = range_has(image->extent, pass->hooks.start);
    if (!has_attached && is_linked_with_cprof(listed) && !image_is_off_limits(listed))
        return 0;
    image->stage = STAGE_DONE;
    rewrite(image, listed, has_attached ? pass->hooks : (struct address_range){0, 0});
    if (settings.count[0] && (!image->is_recorded || image->facts.state != image->recorded.state)) {
        image->recorded = image->facts;
        publish(&image->is_recorded, true);
        record(image);
    }
    return 0;
}

/* All of it happens within one callback, for which the loader holds its list still. */
static int run_locked(struct dl_phdr_info *first, size_t size, void *state)
{
    (void)first, (void)size;
    struct pass *pass = state;
    drop_unloaded();
    if (pass->occasion != UNLOADING) {
        dl_iterate_phdr(choose, pass);
        dl_iterate_phdr(patch, pass);
    }
    return 1;
}

static void run(struct pass pass)
{
    if (!is_on)
        return;
    const int saved_errno = errno;
    /* The loader may call an allocator that is counted. */
    const signal_mask saved = signals_block();
    struct directory *directory = directory_leave();
    struct thread *thread = thread_begin_unrecorded();
    dl_iterate_phdr(run_locked, &pass);
    thread_end_unrecorded(thread);
    this_directory = directory;
    signals_restore(saved);
    errno = saved_errno;
}

/* glibc knows best, since an emulator has threads of its own. */
static bool is_alone(void)
{
    extern char __libc_single_threaded __attribute__((weak));
    return (&__libc_single_threaded && __libc_single_threaded) || is_only_thread();
}

void patch_start(void)
{
    if (!settings.count[0] && !settings.libcalls && !redirections_first())
        return;
    if (!is_dynamically_linked()) {
        if (settings.count[0] || settings.libcalls)
            warn(settings.count[0] ? "CPROF_COUNT" : "CPROF_LIBCALLS",
                 " has no effect: the program is linked statically");
        return;
    }
    is_on = true;
    run((struct pass){STARTING, .is_idle = is_alone()});
}

void patch_loaded(void)
{
    run((struct pass){.occasion = LOADING});
}

void patch_hooks_attached(struct address_range hooks)
{
    run((struct pass){LOADING, .hooks = hooks});
}

void patch_unloaded(void)
{
    run((struct pass){.occasion = UNLOADING});
}

void patch_audit(void)
{
    /* In a forked child the loader's lock may belong to a thread that is not there. */
    if (!fork_depth)
        run((struct pass){.occasion = EXITING});
}

void patch_begin(void)
{
    for (struct patched *image = patched_first(); image; image = image->next)
        if (image->is_recorded)
            record(image);
}
