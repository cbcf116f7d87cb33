#include "sources/latency/symbols.h"

#include <fcntl.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/descriptors.h"

struct elf_bytes {
    const char *path;
    const uint8_t *start;
    uint64_t size;
};

/* NULL unless all of it is in the file. */
static const void *part_of(const struct elf_bytes *file, uint64_t offset, uint64_t size)
{
    return offset <= file->size && size <= file->size - offset ? file->start + offset : NULL;
}

static void visit_table(const struct elf_bytes *file, const Elf64_Shdr *table,
                        const Elf64_Shdr *strings, uintptr_t bias, symbol_visitor *visit,
                        void *state)
{
    const Elf64_Sym *symbols = part_of(file, table->sh_offset, table->sh_size);
    const char *names = part_of(file, strings->sh_offset, strings->sh_size);
    if (!symbols || !names || !strings->sh_size || names[strings->sh_size - 1])
        return;
    for (const Elf64_Sym *each = symbols; each < symbols + table->sh_size / sizeof *each; each++)
        if (ELF64_ST_TYPE(each->st_info) == STT_FUNC && each->st_shndx != SHN_UNDEF &&
            each->st_name < strings->sh_size)
            visit(&(struct function_symbol){names + each->st_name, bias + each->st_value,
                                            each->st_size},
                  state);
}

static void visit_tables(const struct elf_bytes *file, uintptr_t bias, symbol_visitor *visit,
                         void *state)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)file->start;
    const Elf64_Shdr *sections = part_of(file, header->e_shoff, header->e_shnum * sizeof *sections);
    for (size_t i = 0; sections && i < header->e_shnum; i++)
        if ((sections[i].sh_type == SHT_SYMTAB || sections[i].sh_type == SHT_DYNSYM) &&
            sections[i].sh_link < header->e_shnum)
            visit_table(file, &sections[i], &sections[sections[i].sh_link], bias, visit, state);
}

static long map_file(void *argument)
{
    struct elf_bytes *file = argument;
    const int descriptor = file_open(file->path, O_RDONLY);
    if (descriptor < 0)
        return descriptor;
    const long size = sys(SYS_lseek, descriptor, 0, SEEK_END);
    const long start = size < (long)sizeof(Elf64_Ehdr)
                           ? -ENOEXEC
                           : sys(SYS_mmap, 0, size, PROT_READ, MAP_PRIVATE, descriptor);
    file_close(descriptor);
    file->size = (uint64_t)size;
    return start;
}

void symbols_of_image(const struct dl_phdr_info *image, const char *path, symbol_visitor *visit,
                      void *state)
{
    struct elf_bytes file = {.path = path};
    const long start = with_own_descriptors(map_file, &file);
    if (start < 0)
        return;
    file.start = (const uint8_t *)start;
    const size_t size = image->dlpi_phnum * sizeof *image->dlpi_phdr;
    const void *segments = part_of(&file, ((const Elf64_Ehdr *)file.start)->e_phoff, size);
    if (segments && !memcmp(segments, image->dlpi_phdr, size))
        visit_tables(&file, image->dlpi_addr, visit, state);
    pages_unmap((void *)start, file.size);
}

static void keep_if_named(const struct function_symbol *symbol, void *state)
{
    struct function_symbol *wanted = state;
    if (!strcmp(symbol->name, wanted->name))
        wanted->address = symbol->address;
}

uintptr_t vdso_function(const char *name)
{
    /* The kernel maps the whole file, which is linked at 0. */
    const uintptr_t start = getauxval(AT_SYSINFO_EHDR);
    struct function_symbol wanted = {.name = name};
    if (start)
        visit_tables(&(struct elf_bytes){.start = (const uint8_t *)start, .size = UINT32_MAX},
                     start, keep_if_named, &wanted);
    return wanted.address;
}
