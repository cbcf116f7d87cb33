#include "object/data_symbols.h"

#include <elf.h>

/* Few addresses are ever asked about, so there is no index. */
static bool search(const struct elf_file *elf, uint32_t type, uint64_t address,
                   struct symbol *found)
{
    const struct elf_section *section = elf_section_of_type(elf, type);
    Elf64_Sym raw;
    for (size_t i = 0; section && bytes_item(section->contents, i, &raw, sizeof raw); i++) {
        if (ELF64_ST_TYPE(raw.st_info) != STT_OBJECT || address - raw.st_value >= raw.st_size)
            continue;
        const char *name = string_at(elf_linked_contents(elf, section), raw.st_name);
        if (name && *name) {
            *found = (struct symbol){.address = raw.st_value, .size = raw.st_size, .name = name};
            return true;
        }
    }
    return false;
}

bool find_data_symbol(const struct elf_file *elf, uint64_t address, struct symbol *found)
{
    return search(elf, SHT_SYMTAB, address, found) || search(elf, SHT_DYNSYM, address, found);
}

bool is_data_library(const struct elf_file *elf)
{
    enum { MOST_START_UP_CODE = 512 };
    const struct elf_section *text = elf_section_named(elf, ".text");
    const struct elf_section *exports = elf_section_of_type(elf, SHT_DYNSYM);
    if (elf->interpreter || !exports || (text && text->size > MOST_START_UP_CODE))
        return false;
    Elf64_Sym raw;
    for (size_t i = 0; bytes_item(exports->contents, i, &raw, sizeof raw); i++)
        if (ELF64_ST_TYPE(raw.st_info) == STT_FUNC && raw.st_shndx != SHN_UNDEF)
            return false;
    return true;
}
