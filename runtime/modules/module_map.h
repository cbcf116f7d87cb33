/* module_map.h: the modules that are in memory, sorted by address. They do not overlap.
 *
 * One thread at a time changes it; any thread or handler may search it meanwhile. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

#include "base/address_range.h"
#include "cprof_format.h"

enum { MAX_MODULES = UINT16_MAX };

void module_map_add(struct cprof_module *module);
void module_map_remove(const struct cprof_module *module);

/* A module that overlaps the range, or NULL. If the map changed during the search, one may have
 * been missed, and `is_sure` is false. */
struct cprof_module *module_map_find(struct address_range range, bool *is_sure);

/* For the thread that changes it. Removing one leaves those before it in place. */
size_t module_map_count(void);
struct cprof_module *module_map_at(size_t index);

/* For a forked child whose parent may have been halfway through a change. */
void module_map_clear(void);
