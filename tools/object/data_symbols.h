/* data_symbols.h: the names of variables. */
#pragma once
#include "object/object.h"

/* Leaves `found` alone unless one of the file's variables holds the link-time address. */
bool find_data_symbol(const struct elf_file *elf, uint64_t address, struct symbol *found);
