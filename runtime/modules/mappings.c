#include "modules/mappings.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>

#include "base/address_range.h"
#include "base/system.h"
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

/* The next line of the file, or an empty one at its end. `rest` is what was read beyond it. */
static struct span read_line(int file, struct span *rest)
{
    static char buffer[2 * PATH_MAX];
    for (;;) {
        struct span after = *rest;
        const struct span line = span_split(&after, '\n');
        if (line.length < rest->length) {
            *rest = after;
            return line;
        }
        for (size_t i = 0; i < line.length; i++)
            buffer[i] = line.start[i];
        const long got = sys(SYS_read, file, buffer + line.length, sizeof buffer - line.length);
        if (got <= 0)
            return span_of("");
        *rest = (struct span){buffer, line.length + (size_t)got};
    }
}

static bool search(const char *list, uintptr_t address, struct cprof_module *module,
                   struct text *path)
{
    const int file = file_open(list, O_RDONLY);
    if (file < 0)
        return false;
    struct mapping first = {0}, mapping = {0};
    struct span rest = span_of("");
    while (mapping.end <= address) {
        const struct span line = read_line(file, &rest);
        if (!line.length)
            break;
        mapping = parse_mapping(line);
        /* A small library may have several segments in its first page. */
        if (mapping.offset == 0 &&
            (mapping.inode != first.inode || mapping.start - first.start > LARGEST_PAGE * 16UL) &&
            mapping.inode)
            first = mapping;
    }
    file_close(file);
    if (address < mapping.start || address >= mapping.end)
        return false;
    describe(&mapping, &first, address, module, path);
    return true;
}

bool module_from_mappings(uintptr_t address, struct cprof_module *module, struct text *path)
{
    /* The first is empty once the main thread has exited; an emulator translates only the first. */
    return search("/proc/self/maps", address, module, path) ||
           search("/proc/thread-self/maps", address, module, path);
}
