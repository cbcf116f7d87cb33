#include "sources/imports/imports.h"

#include <dlfcn.h>
#include <sys/auxv.h>

#include "base/next.h"
#include "base/settings.h"
#include "base/system.h"
#include "base/text.h"
#include "base/warn.h"
#include "file/store.h"
#include "modules/modules.h"
#include "sample/events.h"
#include "sources/imports/redirect.h"
#include "thread/thread.h"

/* Weak, so that a static program does not take in the loader. */
#pragma weak dlsym
#pragma weak dlerror
#ifdef __GLIBC__
#pragma weak dladdr1
#endif

static struct redirects {
    bool on, busy, late;
    void (*library_loaded)(void);
} redirects;

static bool is_bare_loader(const struct linkage *linkage)
{
#ifdef __GLIBC__
    return linkage_contains(linkage, getauxval(AT_BASE));
#else
    (void)linkage;
    return false; /* musl's is also its libc. */
#endif
}

/* The loader, the vDSO and libcprof.so are left alone. */
static bool read_if_ours_to_edit(const struct dl_phdr_info *module, struct linkage *linkage)
{
    return linkage_read(module, linkage) && !is_bare_loader(linkage) &&
           !linkage_contains(linkage, getauxval(AT_SYSINFO_EHDR)) &&
           !(RUNTIME_IS_SHARED && linkage_contains(linkage, (uintptr_t)&redirects));
}

/* A program calls its own malloc or new directly, not through any table. */
static bool defines_allocator(const struct linkage *linkage)
{
    static const char *const names[] = {"malloc", "_Znwm"};
    bool defines = false;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        defines |= linkage_contains(linkage, (uintptr_t)dlsym(RTLD_DEFAULT, names[i])) &&
                   !linkage_imports(linkage, names[i]);
    dlerror();
    return defines;
}

/* A library's start-up code calls the first __gmon_start__ that the loader finds, and a -pg program
 * has its own. Making that symbol lead here is how we still hear of libraries loaded later. */
static void take_over_gmon_start(const struct linkage *program)
{
#ifdef __GLIBC__
    const Elf64_Sym *symbol = NULL;
    Dl_info found;
    void *address = dlsym(RTLD_DEFAULT, "__gmon_start__");
    dlerror();
    if (linkage_contains(program, (uintptr_t)address) &&
        dladdr1(address, &found, (void **)&symbol, RTLD_DL_SYMENT) && symbol &&
        span_is(span_of(found.dli_sname), "__gmon_start__"))
        linkage_write(program, (uintptr_t)&symbol->st_value,
                      (uintptr_t)redirects.library_loaded - program->module->dlpi_addr);
#else
    (void)program;
#endif
}

enum pass { CHOOSE, REDIRECT, AUDIT };

static int visit_module(struct dl_phdr_info *module, size_t size, void *pass)
{
    (void)size;
    struct linkage linkage;
    if (!read_if_ours_to_edit(module, &linkage) || redirect_is_done(&linkage))
        return 0;
    switch (*(const enum pass *)pass) {
    case CHOOSE:
        redirect_choose(&linkage, redirects.late);
        if (!range_has(module_program(), (uintptr_t)linkage.symbols))
            break;
        take_over_gmon_start(&linkage);
        if (event_wanted(CPROF_EVENT_HEAP))
            store_loss(CPROF_LOSS_HEAP_UNSEEN, defines_allocator(&linkage));
        break;
    case REDIRECT:
        redirect_module(&linkage);
        break;
    case AUDIT:
        store_loss(CPROF_LOSS_HEAP_UNSEEN, event_wanted(CPROF_EVENT_HEAP));
        break;
    }
    return 0;
}

static void run_passes(enum pass first, enum pass last)
{
    if (!redirects.on || __atomic_exchange_n(&redirects.busy, true, __ATOMIC_ACQUIRE))
        return;
    for (enum pass pass = first; pass <= last; pass++)
        dl_iterate_phdr(visit_module, &pass);
    publish(&redirects.busy, false);
}

static void redirect_new(void)
{
    run_passes(CHOOSE, REDIRECT);
}

void imports_redirect_new(void)
{
    if (redirects.on)
        thread_run_unrecorded(redirect_new);
}

void imports_audit(void)
{
    /* In a forked child the loader's lock may belong to a thread that is not there. */
    if (!(stored_process->flags & CPROF_PROCESS_FORKED))
        run_passes(AUDIT, AUDIT);
}

void imports_start(void (*library_loaded)(void))
{
    if (!settings.libcalls && !settings.count[0] && !event_wanted(CPROF_EVENT_HEAP))
        return;
    if (!is_dynamically_linked()) {
        event_refuse(CPROF_EVENT_HEAP, "it needs a dynamically linked program", true);
        return;
    }
    redirects.library_loaded = library_loaded;
    redirects.on = true;
    imports_redirect_new();
    redirects.late = true;
}
