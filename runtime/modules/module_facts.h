/* module_facts.h: describes a module from its ELF headers in memory. */
#pragma once
#include <link.h>

#include "cprof_format.h"

/* Fills in the bias, extent and build-id. */
void module_read_headers(struct cprof_module *module, uintptr_t bias, const Elf64_Phdr *headers,
                         size_t count);

/* The contents of the first note with this name and type, and their size; NULL if there is none. */
const uint8_t *module_find_note(uintptr_t bias, const Elf64_Phdr *headers, size_t count,
                                const char *name, uint32_t type, uint32_t *size);
