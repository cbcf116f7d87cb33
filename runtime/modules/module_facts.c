#include "modules/module_facts.h"

#include <string.h>

#include "base/system.h"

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
