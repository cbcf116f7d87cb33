/* linkage.h: a loaded module's dynamic symbols and relocations. */
#pragma once
#include <link.h>
#include <stdbool.h>
#include <stdint.h>

struct relocations {
    const Elf64_Rela *items;
    size_t count;
};

struct linkage {
    const struct dl_phdr_info *module;
    const Elf64_Sym *symbols;
    const char *names;
    const uint32_t *gnu_hash, *old_hash; /* NULL if it has none. */
    struct relocations calls, data;
    uintptr_t init; /* DT_INIT, or 0. */
};

/* False if the module has no dynamic symbols. */
bool linkage_read(const struct dl_phdr_info *module, struct linkage *linkage);
bool linkage_contains(const struct linkage *linkage, uintptr_t address);

/* Changes a word of the module, though it be read-only. False if the system forbids that. */
bool linkage_write(const struct linkage *linkage, uintptr_t address, uintptr_t value);

/* The symbol by which the module defines this name, or NULL. */
const Elf64_Sym *linkage_definition(const struct linkage *linkage, const char *name);
