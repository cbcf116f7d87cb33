/* data_symbols.h: the names of variables, and libraries that hold nothing else. */
#pragma once
#include "object/object.h"

/* Leaves `found` alone unless one of the file's variables holds the link-time address. */
bool find_data_symbol(const struct elf_file *elf, uint64_t address, struct symbol *found);

/* Whether a library exports no function and has no more code than every library gets. */
bool is_data_library(const struct elf_file *elf);
