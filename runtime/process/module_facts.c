#include "process/module_facts.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>

#include "base/system.h"
#include "hooks/core.h"

const uint8_t *module_find_note(uintptr_t bias, const Elf64_Phdr *headers, size_t count,
                                const char *name, uint32_t type, uint32_t *size)
{
    const size_t name_size = strlen(name) + 1;
    for (const Elf64_Phdr *header = headers; header < headers + count; header++) {
        if (header->p_type != PT_NOTE)
            continue;
        const uint64_t unit = header->p_align == 8 ? 8 : 4;
        const uint8_t *notes = (const uint8_t *)(bias + header->p_vaddr);
        for (uint64_t at = 0; at + sizeof(Elf64_Nhdr) <= header->p_filesz;) {
            const Elf64_Nhdr *note = (const Elf64_Nhdr *)(notes + at);
            const uint64_t contents = round_up(at + sizeof *note + note->n_namesz, unit);
            if (contents + note->n_descsz <= header->p_filesz && note->n_type == type &&
                note->n_namesz == name_size && memcmp(note + 1, name, name_size) == 0) {
                *size = note->n_descsz;
                return notes + contents;
            }
            at = round_up(contents + note->n_descsz, unit);
        }
    }
    return NULL;
}

void module_read_headers(struct cprof_module *module, uintptr_t bias, const Elf64_Phdr *headers,
                         size_t count)
{
    *module = (struct cprof_module){.bias = bias, .start = UINT64_MAX};
    for (const Elf64_Phdr *header = headers; header < headers + count; header++) {
        const uint64_t start = bias + header->p_vaddr, end = start + header->p_memsz;
        if (header->p_type == PT_LOAD) {
            module->start = start < module->start ? start : module->start;
            module->end = end > module->end ? end : module->end;
        }
    }
    uint32_t size = 0;
    const uint8_t *id = module_find_note(bias, headers, count, "GNU", NT_GNU_BUILD_ID, &size);
    if (id && size <= CPROF_BUILD_ID_MAX) {
        memcpy(module->build_id, id, size);
        module->build_id_size = (uint8_t)size;
    }
}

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

bool module_from_mappings(uintptr_t address, struct cprof_module *module, struct text *path)
{
    const int file = file_open("/proc/self/maps", O_RDONLY);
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
