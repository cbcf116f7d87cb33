#include "sources/heap/by_symbol.h"

#include "base/system.h"
#include "modules/linkage.h"
#include "sources/heap/functions.h"

struct change {
    uintptr_t function, handler;
    bool failed;
};

static void change_symbols(const struct linkage *linkage, struct change *change)
{
    const uintptr_t bias = linkage->module->dlpi_addr;
    for (const struct heap_function *each = heap_functions; each->name; each++) {
        const Elf64_Sym *symbol = linkage_definition(linkage, each->name);
        if (symbol && bias + symbol->st_value == change->function)
            change->failed |=
                !linkage_write(linkage, (uintptr_t)&symbol->st_value, change->handler - bias);
    }
}

static void change_words(const struct linkage *linkage, struct relocations table,
                         struct change *change)
{
    for (size_t i = 0; table.items && i < table.count; i++) {
        const uint64_t type = ELF64_R_TYPE(table.items[i].r_info);
        const uintptr_t word = linkage->module->dlpi_addr + table.items[i].r_offset;
        if ((type == ARCH_RELOC_JUMP_SLOT || type == ARCH_RELOC_GOT ||
             type == ARCH_RELOC_POINTER) &&
            word % sizeof word == 0 && linkage_contains(linkage, word) &&
            *(const uintptr_t *)word == change->function)
            change->failed |= !linkage_write(linkage, word, change->handler);
    }
}

static int change_module(struct dl_phdr_info *module, size_t size, void *state)
{
    (void)size;
    struct change *change = state;
    struct linkage linkage;
    if (!linkage_read(module, &linkage))
        return 0;
    if (linkage_contains(&linkage, change->function))
        change_symbols(&linkage, change);
    change_words(&linkage, linkage.calls, change);
    change_words(&linkage, linkage.data, change);
    return 0;
}

bool redirect_by_symbol(struct redirection *redirection)
{
    struct change change = {redirection->function, (uintptr_t)redirection->handler, false};
    publish(&redirection->original, (void (*)(void))redirection->function);
    dl_iterate_phdr(change_module, &change);
    return !change.failed;
}
