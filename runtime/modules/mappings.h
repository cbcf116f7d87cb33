/* mappings.h: describes a module from the kernel's list of mappings. */
#pragma once
#include <stdbool.h>

#include "base/address_range.h"
#include "base/text.h"
#include "cprof_format.h"

/* Describes whatever is mapped at the address, without the loader's help or its lock. One caller at
 * a time. False if that cannot be found out. */
bool module_from_mappings(uintptr_t address, struct cprof_module *module, struct text *path);

/* The file behind the mapping with just these bounds, at a cost that does not depend on how many
 * there are. False if there is no such mapping. */
bool mapping_path(struct address_range bounds, struct text *path);
