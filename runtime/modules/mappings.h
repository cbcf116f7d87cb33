/* mappings.h: describes a module from the kernel's list of mappings. */
#pragma once
#include <stdbool.h>

#include "base/text.h"
#include "cprof_format.h"

/* Describes whatever is mapped at the address, without the loader's help or its lock. One caller at
 * a time. False if that cannot be found out. */
bool module_from_mappings(uintptr_t address, struct cprof_module *module, struct text *path);
