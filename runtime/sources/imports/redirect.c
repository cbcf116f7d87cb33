#include "sources/imports/redirect.h"

#include <dlfcn.h>

#include "base/index.h"
#include "base/settings.h"
#include "base/system.h"
#include "base/text.h"
#include "file/store.h"
#include "modules/modules.h"
#include "sources/imports/stubs.h"

/* Weak, so that a static program does not take in the loader. */
#pragma weak dlsym
#pragma weak dlerror

/* What the index's third word says about the first. */
enum key_kind { BY_SLOT, BY_TARGET, BY_STUB, MODULE_DONE };

static struct redirects {
    bool late; /* The program may have copied functions' addresses by now. */
    struct arena arena;
    struct index index;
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

static const struct allocator *allocator_of(const struct reference *reference)
{
    return event_wanted(CPROF_EVENT_HEAP) ? allocator_named(reference->name) : NULL;
}

static struct import *new_import(const struct reference *reference)
{
    struct import *import = stub_create(reference->name);
    if (!import)
        return NULL;
    import->allocator = allocator_of(reference);
    import->handler = import->allocator ? import_allocator_handler : import_count_handler;
    import->target = reference->value;
    import->slot = reference->slot;
    remember(BY_STUB, import->stub, 0, (uintptr_t)import);
    return import;
}

static void lose(const struct reference *reference)
{
    store_loss(allocator_of(reference) ? CPROF_LOSS_HEAP_UNSEEN : CPROF_LOSS_LIBCALLS, 1);
}

/* A PLT's entry is only ever jumped through, so it can have a stub of its own. The loader still
 * resolves it, by its own rules, but is made to leave the result in the import. */
static void redirect_call(const struct linkage *linkage, const struct reference *reference)
{
    if (!allocator_of(reference))
        return;
    struct import *import = find(BY_SLOT, reference->slot, reference->module);
    if (!import && (import = new_import(reference)))
        remember(BY_SLOT, reference->slot, reference->module, (uintptr_t)import);
    if (!import) {
        lose(reference);
        return;
    }
    import->target = reference->value;
    const bool maybe_lazy = linkage_contains(linkage, reference->value);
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
    if (ELF64_R_TYPE(reference->relocation->r_info) != ARCH_RELOC_GOT || !allocator_of(reference))
        return;
    struct import *import = find(BY_TARGET, reference->value, 0);
    if (!import && (!redirects.late || allocator_of(reference)) && (import = new_import(reference)))
        remember(BY_TARGET, reference->value, 0, (uintptr_t)import);
    if (!import)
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

bool redirect_is_done(const struct linkage *linkage)
{
    const cprof_module_id module = module_at((uintptr_t)linkage->symbols);
    return find(MODULE_DONE, module, module_times_loaded(module));
}

void redirect_choose(const struct linkage *linkage, bool late)
{
    redirects.late = late;
    visit_references(linkage, linkage->data, false, choose_shared_stub);
}

void redirect_module(const struct linkage *linkage)
{
    visit_references(linkage, linkage->data, false, redirect_pointer);
    visit_references(linkage, linkage->calls, true, redirect_call);
    const cprof_module_id module = module_at((uintptr_t)linkage->symbols);
    remember(MODULE_DONE, module, module_times_loaded(module), 1);
}
