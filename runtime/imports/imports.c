#include "imports/imports.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include "base/index.h"
#include "base/system.h"
#include "base/text.h"
#include "base/warn.h"
#include "file/store.h"
#include "hooks/core.h"
#include "imports/heap.h"
#include "imports/import.h"
#include "imports/linkage.h"
#include "process/modules.h"
#include "process/settings.h"
#include "sample/events.h"
#include "wrap/next.h"

/* Weak, so that a static program does not take in the loader. */
#pragma weak dlsym
#pragma weak dlerror

enum { BATCH = LARGEST_PAGE / ARCH_STUB_SIZE };

/* What the index's third word says about the first. */
enum key_kind { BY_SLOT, BY_TARGET, BY_STUB, MODULE_VISITED };

static struct redirects {
    bool on, busy;
    bool at_start; /* Before the program can have copied any function's address. */
    struct arena arena;
    struct index index;
    struct import *all, *spare;
    size_t spare_count;
    struct stretch program;
} redirects;

struct reference {
    const Elf64_Rela *relocation;
    const Elf64_Sym *symbol;
    const char *name;
    uintptr_t slot, value;
    cprof_module_id module;
};

static struct import *find(enum key_kind kind, uintptr_t first, uintptr_t second)
{
    return (struct import *)index_get(&redirects.index, (struct index_key){first, second, kind});
}

static void remember(enum key_kind kind, uintptr_t first, uintptr_t second, uintptr_t value)
{
    index_put(&redirects.index, &redirects.arena, (struct index_key){first, second, kind}, value);
}

static bool make_stubs(void)
{
    struct import *imports = arena_take(&redirects.arena, BATCH * sizeof *imports);
    uint8_t *code = imports ? pages_map(LARGEST_PAGE) : NULL;
    if (!code)
        return false;
    for (size_t i = 0; i < BATCH; i++)
        arch_write_stub(code + i * ARCH_STUB_SIZE, (uintptr_t)&imports[i]);
    /* The kernel brings the instruction cache up to date when a page first becomes executable. */
    if (sys(SYS_mprotect, code, LARGEST_PAGE, PROT_READ | PROT_EXEC) != 0) {
        pages_unmap(code, LARGEST_PAGE);
        return false;
    }
    module_add_runtime_code((struct stretch){(uintptr_t)code, (uintptr_t)code + LARGEST_PAGE});
    redirects.spare = imports;
    redirects.spare->stub = (uintptr_t)code;
    redirects.spare_count = BATCH;
    return true;
}

static const struct allocator *allocator_of(const struct reference *reference)
{
    return event_wanted(CPROF_EVENT_HEAP) ? allocator_named(reference->name) : NULL;
}

static bool is_libcall(const struct reference *reference)
{
    /* Hooks, and what the compiler calls by a convention of its own. */
    static const char *const excluded[] = {
        "__cyg_profile_func_", "__sanitizer_cov_", "mcount",    "_mcount",        "__fentry__",
        "__gmon_start__",      "__monstartup",     "_mcleanup", "__tls_get_addr", "cprof_"};
    if (!settings.libcalls || reference->symbol->st_shndx != SHN_UNDEF ||
        reference->symbol->st_other & ARCH_SPECIAL_CONVENTION)
        return false;
    for (size_t i = 0; i < COUNT_OF(excluded); i++) {
        struct span name = span_of(reference->name);
        if (span_skip(&name, excluded[i]))
            return false;
    }
    return true;
}

static struct import *new_import(const struct reference *reference)
{
    const size_t name_size = strlen(reference->name) + 1;
    char *name = arena_take(&redirects.arena, name_size);
    if (!name || (!redirects.spare_count && !make_stubs()))
        return NULL;
    struct import *import = redirects.spare++;
    if (--redirects.spare_count)
        redirects.spare->stub = import->stub + ARCH_STUB_SIZE;
    import->allocator = allocator_of(reference);
    import->handler = import->allocator ? import_allocator_handler : import_count_handler;
    import->target = reference->value;
    import->slot = reference->slot;
    import->name = memcpy(name, reference->name, name_size);
    import->next = redirects.all;
    redirects.all = import;
    remember(BY_STUB, import->stub, 0, (uintptr_t)import);
    return import;
}

static void lose(const struct reference *reference)
{
    store_loss(allocator_of(reference) ? CPROF_LOSS_HEAP_UNSEEN : CPROF_LOSS_LIBCALLS, 1);
}

static uintptr_t guess_target(const char *name)
{
    uintptr_t target = (uintptr_t)dlsym(RTLD_DEFAULT, name);
    /* A program that is not PIE stands in for functions whose address it takes. */
    if (stretch_has(redirects.program, target) && dlsym(RTLD_NEXT, name))
        target = (uintptr_t)dlsym(RTLD_NEXT, name);
    dlerror();
    return target;
}

/* A PLT's entry is only ever jumped through, so it can have a stub of its own. The loader still
 * resolves it, by its own rules, but is made to leave the result in the import. */
static void redirect_call(const struct linkage *linkage, const struct reference *reference)
{
    if (!allocator_of(reference) && !is_libcall(reference))
        return;
    struct import *import = find(BY_SLOT, reference->slot, reference->module);
    if (!import && (import = new_import(reference)))
        remember(BY_SLOT, reference->slot, reference->module, (uintptr_t)import);
    if (!import) {
        lose(reference);
        return;
    }
    import->counted = is_libcall(reference);
    import->target = reference->value;
    const bool maybe_lazy = linkage_contains(linkage, reference->value);
    if (maybe_lazy && import->counted) {
        import->unresolved = reference->value;
        import->expected = guess_target(reference->name);
    }
    if ((maybe_lazy && !linkage_write(linkage, (uintptr_t)&reference->relocation->r_offset,
                                      (uintptr_t)&import->target - linkage->module->dlpi_addr)) ||
        !linkage_write(linkage, reference->slot, import->stub))
        lose(reference);
}

/* A GOT entry is also the function's address, which programs compare. So a function has one stub,
 * and every module's pointers to it are changed together, before any can have been copied. */
static void choose_shared_stub(const struct linkage *linkage, const struct reference *reference)
{
    (void)linkage;
    const unsigned type = ELF64_ST_TYPE(reference->symbol->st_info);
    const bool counted = (type == STT_FUNC || type == STT_GNU_IFUNC) && is_libcall(reference) &&
                         !stretch_has(redirects.program, reference->value);
    if (ELF64_R_TYPE(reference->relocation->r_info) != ARCH_RELOC_GOT ||
        (!counted && !allocator_of(reference)))
        return;
    struct import *import = find(BY_TARGET, reference->value, 0);
    if (!import && (redirects.at_start || allocator_of(reference)) &&
        (import = new_import(reference)))
        remember(BY_TARGET, reference->value, 0, (uintptr_t)import);
    if (import)
        import->counted |= counted;
    else
        lose(reference);
}

static void redirect_pointer(const struct linkage *linkage, const struct reference *reference)
{
    const struct import *import = find(BY_TARGET, reference->value, 0);
    if (import && !linkage_write(linkage, reference->slot, import->stub))
        lose(reference);
}

typedef void reference_visitor(const struct linkage *linkage, const struct reference *reference);

static void visit_references(const struct linkage *linkage, struct relocations table, bool calls,
                             reference_visitor *visit)
{
    const cprof_module_id module = module_at((uintptr_t)linkage->symbols);
    for (const Elf64_Rela *item = table.items; item && item < table.items + table.count; item++) {
        const uint64_t type = ELF64_R_TYPE(item->r_info);
        const uintptr_t slot = linkage->module->dlpi_addr + item->r_offset;
        if (calls ? type != ARCH_RELOC_JUMP_SLOT
                  : type != ARCH_RELOC_GOT && type != ARCH_RELOC_POINTER)
            continue;
        if (!linkage_contains(linkage, slot) || slot % sizeof slot)
            continue;
        const Elf64_Sym *symbol = &linkage->symbols[ELF64_R_SYM(item->r_info)];
        const struct reference reference = {
            item, symbol, linkage->names + symbol->st_name, slot, *(const uintptr_t *)slot, module};
        if (reference.value && !find(BY_STUB, reference.value, 0))
            visit(linkage, &reference);
    }
}

/* The loader, the vDSO and libcprof.so are left alone. */
static bool read_if_ours_to_edit(const struct dl_phdr_info *module, struct linkage *linkage)
{
    return linkage_read(module, linkage) && !linkage_contains(linkage, getauxval(AT_BASE)) &&
           !linkage_contains(linkage, getauxval(AT_SYSINFO_EHDR)) &&
           !(RUNTIME_IS_SHARED && linkage_contains(linkage, (uintptr_t)&redirects));
}

static bool was_visited(const struct linkage *linkage)
{
    const cprof_module_id module = module_at((uintptr_t)linkage->symbols);
    return find(MODULE_VISITED, module, module_times_loaded(module));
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

enum pass { CHOOSE, REDIRECT, AUDIT };

static int visit_module(struct dl_phdr_info *module, size_t size, void *pass)
{
    (void)size;
    struct linkage linkage;
    if (!read_if_ours_to_edit(module, &linkage) || was_visited(&linkage))
        return 0;
    const cprof_module_id id = module_at((uintptr_t)linkage.symbols);
    switch (*(const enum pass *)pass) {
    case CHOOSE:
        visit_references(&linkage, linkage.data, false, choose_shared_stub);
        if (event_wanted(CPROF_EVENT_HEAP) &&
            stretch_has(redirects.program, (uintptr_t)linkage.symbols))
            store_loss(CPROF_LOSS_HEAP_UNSEEN, defines_allocator(&linkage));
        break;
    case REDIRECT:
        visit_references(&linkage, linkage.data, false, redirect_pointer);
        visit_references(&linkage, linkage.calls, true, redirect_call);
        remember(MODULE_VISITED, id, module_times_loaded(id), 1);
        break;
    case AUDIT:
        store_loss(CPROF_LOSS_HEAP_UNSEEN, event_wanted(CPROF_EVENT_HEAP));
        store_loss(CPROF_LOSS_LIBCALLS, settings.libcalls ? linkage.calls.count : 0);
        break;
    }
    return 0;
}

static void run_passes(enum pass first, enum pass last)
{
    if (!redirects.on || __atomic_exchange_n(&redirects.busy, true, __ATOMIC_ACQUIRE))
        return;
    heap_ignore_below((const uintptr_t *)__builtin_frame_address(0) + 1);
    for (enum pass pass = first; pass <= last; pass++)
        dl_iterate_phdr(visit_module, &pass);
    heap_ignore_below(NULL);
    publish(&redirects.busy, false);
}

void imports_redirect_new(void)
{
    run_passes(CHOOSE, REDIRECT);
}

void imports_audit(void)
{
    /* In a forked child the loader's lock may belong to a thread that is not there. */
    if (!(stored_process->flags & CPROF_PROCESS_FORKED))
        run_passes(AUDIT, AUDIT);
}

void imports_start(void)
{
    if (!settings.libcalls && !event_wanted(CPROF_EVENT_HEAP))
        return;
    if (!is_dynamically_linked()) {
        event_refuse(CPROF_EVENT_HEAP, "it needs a dynamically linked program", true);
        if (settings.libcalls)
            warn("CPROF_LIBCALLS has no effect: the program is linked statically");
        return;
    }
    redirects = (struct redirects){.on = true, .at_start = true, .program = module_program()};
    imports_redirect_new();
    redirects.at_start = false;
}

void imports_forget(void)
{
    for (struct import *import = redirects.all; import; import = import->next)
        import->stored_name = 0;
}
