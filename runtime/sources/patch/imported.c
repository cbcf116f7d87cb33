#include "sources/patch/imported.h"

#include <dlfcn.h>

#include "base/next.h"
#include "base/system.h"
#include "base/text.h"
#include "modules/modules.h"
#include "sources/patch/code.h"

/* Weak, so that a static program does not take in the loader. */
#pragma weak dlsym
#pragma weak dlerror

struct listing {
    struct imported_table *table;
    struct linkage linkage;
    bool (*is_counted)(uintptr_t address);
    struct arena *arena;
};

/* Hooks, and what the compiler calls without the program's asking. */
static bool is_excluded(const char *name)
{
    static const char *const prefixes[] = {
        "__cyg_profile_func_", "__sanitizer_cov_", "mcount",    "_mcount",        "__fentry__",
        "__gmon_start__",      "__monstartup",     "_mcleanup", "__tls_get_addr", "cprof_"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        struct span rest = span_of(name);
        if (span_skip(&rest, prefixes[i]))
            return true;
    }
    return false;
}

/* With RTLD_DEFAULT the loader would keep whichever library had the name for ever. */
static void *global_scope(void)
{
    static void *program;
    if (!program)
        program = NEXT(dlopen)(NULL, RTLD_LAZY);
    return program;
}

struct definition {
    const char *name;
    uintptr_t address;
};

static int find_definition(struct dl_phdr_info *listed, size_t size, void *state)
{
    (void)size;
    struct definition *definition = state;
    struct linkage linkage;
    const Elf64_Sym *symbol =
        linkage_read(listed, &linkage) ? linkage_definition(&linkage, definition->name) : NULL;
    definition->address = symbol ? listed->dlpi_addr + symbol->st_value : 0;
    return symbol != NULL;
}

static uintptr_t guess_target(const struct linkage *linkage, const Elf64_Sym *symbol)
{
    const char *name = linkage->names + symbol->st_name;
    uintptr_t target = (uintptr_t)dlsym(global_scope(), name);
    /* A program that is not PIE stands in for functions whose address it takes. */
    if (symbol->st_shndx == SHN_UNDEF && linkage_contains(linkage, target))
        target = (uintptr_t)dlsym(RTLD_NEXT, name);
    if (!target)
        dlerror();
    if (!target && symbol->st_shndx != SHN_UNDEF)
        target = linkage->module->dlpi_addr + symbol->st_value;
    /* What only a plugin needs is outside the global scope. */
    struct definition definition = {name, target};
    if (!target)
        dl_iterate_phdr(find_definition, &definition);
    return definition.address;
}

static void widen(struct address_range *range, uintptr_t slot)
{
    const uintptr_t named = CODE_ALIGNMENT == 1 ? slot : slot & ~(uintptr_t)(SMALLEST_PAGE - 1);
    range->start = range->end && range->start < named ? range->start : named;
    range->end = range->end > named ? range->end : named + 1;
}

static bool add(const struct listing *listing, const Elf64_Rela *relocation)
{
    const struct linkage *linkage = &listing->linkage;
    const Elf64_Sym *symbol = &linkage->symbols[ELF64_R_SYM(relocation->r_info)];
    const unsigned type = ELF64_ST_TYPE(symbol->st_info);
    struct imported found = {.name = linkage->names + symbol->st_name,
                             .slot = linkage->module->dlpi_addr + relocation->r_offset};
    if (type == STT_OBJECT || !linkage_contains(linkage, found.slot) ||
        !*(const uintptr_t *)found.slot || is_excluded(found.name))
        return true;
    found.target = *(const uintptr_t *)found.slot;
    if (linkage_contains(linkage, found.target))
        found.target = guess_target(linkage, symbol);
    found.counts_itself = listing->is_counted(found.target);
    /* Calls within a library, or back to the program, are no library calls. */
    if (!found.counts_itself &&
        (symbol->st_shndx != SHN_UNDEF || range_has(module_program(), found.target)))
        return true;
    struct imported *added = arena_take(listing->arena, sizeof *added);
    if (!added)
        return false;
    *added = found;
    struct imported_table *table = listing->table;
    index_put(&table->by_slot, listing->arena, (struct index_key){found.slot, 0, 0},
              (uintptr_t)added);
    added->next = table->first;
    table->first = added;
    table->count++;
    if (ELF64_R_TYPE(relocation->r_info) == ARCH_RELOC_GOT && !found.counts_itself)
        widen(&table->loaded_slots, found.slot);
    const uint64_t identity = found.target ? found.target + module_at(found.target) : 0;
    table->fingerprint =
        (table->fingerprint + 2 * identity + found.counts_itself) * UINT64_C(0x9e3779b97f4a7c15);
    return true;
}

static bool add_all(const struct listing *listing, struct relocations relocations, uint64_t type)
{
    for (size_t i = 0; relocations.items && i < relocations.count; i++)
        if (ELF64_R_TYPE(relocations.items[i].r_info) == type &&
            !add(listing, &relocations.items[i]))
            return false;
    return true;
}

bool imported_list(struct imported_table *table, const struct dl_phdr_info *image,
                   bool (*is_counted)(uintptr_t address), struct arena *arena)
{
    struct listing listing = {.table = table, .is_counted = is_counted, .arena = arena};
    return !linkage_read(image, &listing.linkage) ||
           (add_all(&listing, listing.linkage.calls, ARCH_RELOC_JUMP_SLOT) &&
            add_all(&listing, listing.linkage.data, ARCH_RELOC_GOT));
}
