#include "modules/linkage.h"

#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include "base/system.h"

/* The first segment of this type that holds the address; any, if the address is 0. */
static const Elf64_Phdr *find_segment(const struct dl_phdr_info *module, uint32_t type,
                                      uintptr_t address)
{
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &module->dlpi_phdr[i];
        if (segment->p_type == type &&
            (!address || address - module->dlpi_addr - segment->p_vaddr < segment->p_memsz))
            return segment;
    }
    return NULL;
}

bool linkage_contains(const struct linkage *linkage, uintptr_t address)
{
    return address && find_segment(linkage->module, PT_LOAD, address);
}

bool linkage_read(const struct dl_phdr_info *module, struct linkage *linkage)
{
    *linkage = (struct linkage){.module = module};
    const Elf64_Phdr *segment = find_segment(module, PT_DYNAMIC, 0);
    const Elf64_Dyn *entry =
        segment ? (const Elf64_Dyn *)(module->dlpi_addr + segment->p_vaddr) : NULL;
    for (; entry && entry->d_tag != DT_NULL; entry++) {
        /* glibc adds the bias in place; musl does not. */
        const uintptr_t value = entry->d_un.d_val;
        const uintptr_t address =
            linkage_contains(linkage, value) ? value : module->dlpi_addr + value;
        if (entry->d_tag == DT_SYMTAB)
            linkage->symbols = (const Elf64_Sym *)address;
        else if (entry->d_tag == DT_INIT)
            linkage->init = address;
        else if (entry->d_tag == DT_STRTAB)
            linkage->names = (const char *)address;
        else if (entry->d_tag == DT_GNU_HASH)
            linkage->gnu_hash = (const uint32_t *)address;
        else if (entry->d_tag == DT_HASH)
            linkage->old_hash = (const uint32_t *)address;
        else if (entry->d_tag == DT_JMPREL)
            linkage->calls.items = (const Elf64_Rela *)address;
        else if (entry->d_tag == DT_PLTRELSZ)
            linkage->calls.count = value / sizeof(Elf64_Rela);
        else if (entry->d_tag == DT_RELA)
            linkage->data.items = (const Elf64_Rela *)address;
        else if (entry->d_tag == DT_RELASZ)
            linkage->data.count = value / sizeof(Elf64_Rela);
    }
    return linkage->symbols && linkage->names;
}

static int protection_at(const struct dl_phdr_info *module, const Elf64_Phdr *load,
                         uintptr_t address)
{
    /* Only the whole pages of the RELRO segment are protected. */
    const uintptr_t last_of_page = address | (getauxval(AT_PAGESZ) - 1);
    if (find_segment(module, PT_GNU_RELRO, last_of_page))
        return PROT_READ;
    return PROT_READ | (load->p_flags & PF_W ? PROT_WRITE : 0) |
           (load->p_flags & PF_X ? PROT_EXEC : 0);
}

bool linkage_write(const struct linkage *linkage, uintptr_t address, uintptr_t value)
{
    const Elf64_Phdr *load = find_segment(linkage->module, PT_LOAD, address);
    if (!load || address % sizeof value)
        return false;
    const int protection = protection_at(linkage->module, load, address);
    const uintptr_t page_size = getauxval(AT_PAGESZ), page = address & ~(page_size - 1);
    const bool guarded = !(protection & PROT_WRITE);
    if (guarded && sys(SYS_mprotect, page, page_size, protection | PROT_WRITE) != 0)
        return false;
    publish((uintptr_t *)address, value);
    if (guarded)
        sys(SYS_mprotect, page, page_size, protection);
    return true;
}

static bool defines(const struct linkage *linkage, uint32_t index, const char *name)
{
    const Elf64_Sym *symbol = &linkage->symbols[index];
    return symbol->st_shndx != SHN_UNDEF && strcmp(linkage->names + symbol->st_name, name) == 0;
}

/* As the loader does it. */
static const Elf64_Sym *look_up_by_hash(const struct linkage *linkage, const char *name)
{
    const uint32_t *table = linkage->gnu_hash, bucket_count = table[0], first_symbol = table[1];
    const uint32_t *buckets = table + 4 + 2 * (size_t)table[2], *chains = buckets + bucket_count;
    uint32_t hash = 5381;
    for (const char *at = name; *at; at++)
        hash = hash * 33 + (uint8_t)*at;
    for (uint32_t i = buckets[hash % bucket_count]; i && i >= first_symbol; i++) {
        if (defines(linkage, i, name))
            return &linkage->symbols[i];
        if (chains[i - first_symbol] & 1)
            break;
    }
    return NULL;
}

const Elf64_Sym *linkage_definition(const struct linkage *linkage, const char *name)
{
    if (linkage->gnu_hash && linkage->gnu_hash[0])
        return look_up_by_hash(linkage, name);
    const uint32_t symbol_count = linkage->old_hash ? linkage->old_hash[1] : 0;
    for (uint32_t i = 1; i < symbol_count; i++)
        if (defines(linkage, i, name))
            return &linkage->symbols[i];
    return NULL;
}
