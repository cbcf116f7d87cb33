#include "modules/mappings.h"

#include <fcntl.h>
#include <string.h>
#include <sys/auxv.h>

#include "base/address_range.h"
#include "base/descriptors.h"
#include "modules/module_facts.h"

struct mapping {
    uint64_t start, end, offset, inode;
    bool readable;
    struct span path;
};

static struct mapping parse_mapping(struct span line)
{
    struct mapping mapping = {0};
    span_number(span_split(&line, '-'), 16, &mapping.start);
    span_number(span_split(&line, ' '), 16, &mapping.end);
    struct span permissions = span_split(&line, ' ');
    mapping.readable = span_skip(&permissions, "r");
    span_number(span_split(&line, ' '), 16, &mapping.offset);
    span_split(&line, ' ');
    span_number(span_split(&line, ' '), 10, &mapping.inode);
    mapping.path = span_trim(line);
    return mapping;
}

/* `first` is the mapping of the file's beginning, if it has one. */
static bool describe_elf(const struct mapping *first, uintptr_t address,
                         struct cprof_module *module)
{
    const Elf64_Ehdr *elf = (const Elf64_Ehdr *)first->start;
    if (!first->readable || !address_readable(first->start) ||
        memcmp(elf->e_ident, ELFMAG, SELFMAG) != 0 || elf->e_phoff > SMALLEST_PAGE ||
        elf->e_phoff + elf->e_phnum * sizeof(Elf64_Phdr) > first->end - first->start)
        return false;
    const Elf64_Phdr *headers = (const Elf64_Phdr *)(first->start + elf->e_phoff);
    for (size_t i = 0; i < elf->e_phnum; i++)
        if (headers[i].p_type == PT_LOAD) {
            module_read_headers(module, first->start - (headers[i].p_vaddr - headers[i].p_offset),
                                headers, elf->e_phnum);
            return address >= module->start && address < module->end;
        }
    return false;
}

static void describe(const struct mapping *mapping, const struct mapping *first, uintptr_t address,
                     struct cprof_module *module, struct text *path)
{
    if (mapping->inode && first->inode == mapping->inode && describe_elf(first, address, module)) {
        text_add_span(path, mapping->path);
        return;
    }
    *module = (struct cprof_module){
        .start = mapping->start, .end = mapping->end, .flags = CPROF_MODULE_NO_FILE};
    text_add_span(path, mapping->path.length ? mapping->path : span_of("generated code"));
}

struct search {
    uintptr_t address;
    struct cprof_module *module;
    struct text *path;
    struct mapping first;
    bool found;
};

static bool visit(struct span line, void *state)
{
    struct search *search = state;
    const struct mapping mapping = parse_mapping(line), *first = &search->first;
    /* A small library may have several segments in its first page. */
    if (mapping.offset == 0 && mapping.inode &&
        (mapping.inode != first->inode || mapping.start - first->start > LARGEST_PAGE * 16UL))
        search->first = mapping;
    search->found = search->address >= mapping.start && search->address < mapping.end;
    if (search->found)
        describe(&mapping, first, search->address, search->module, search->path);
    return mapping.end <= search->address;
}

static bool search(const char *list, uintptr_t address, struct cprof_module *module,
                   struct text *path)
{
    struct search search = {.address = address, .module = module, .path = path};
    file_each_line(list, visit, &search);
    return search.found;
}

bool module_from_mappings(uintptr_t address, struct cprof_module *module, struct text *path)
{
    /* The first is empty once the main thread has exited; an emulator translates only the first. */
    return search("/proc/self/maps", address, module, path) ||
           search("/proc/thread-self/maps", address, module, path);
}

static void add_hexadecimal(struct text *text, uint64_t number)
{
    for (int shift = 60; shift >= 0; shift -= 4)
        if (number >> shift)
            text_add_span(text, (struct span){&"0123456789abcdef"[number >> shift & 15], 1});
}

bool mapping_path(struct address_range bounds, struct text *path)
{
    const uint64_t page = getauxval(AT_PAGESZ);
    char buffer[64];
    struct text link = text_in(buffer, sizeof buffer);
    text_add(&link, "/proc/self/map_files/");
    add_hexadecimal(&link, bounds.start / page * page);
    text_add(&link, "-");
    add_hexadecimal(&link, round_up(bounds.end, page));
    const long length = sys(SYS_readlinkat, AT_FDCWD, buffer, path->start, path->size - 1);
    text_cut(path, length > 0 ? (size_t)length : 0);
    return length > 0;
}
