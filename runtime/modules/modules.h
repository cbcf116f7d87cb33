/* modules.h: which program or library an address belongs to. Each is recorded when first seen. */
#pragma once
#include "base/address_range.h"
#include "cprof_format.h"

/* Safe in a signal handler. 0 if the address is in none. */
cprof_module_id module_at(uintptr_t address);
/* The same, and quicker if it is in `guess`, which may be 0. */
cprof_module_id module_at_guessing(uintptr_t address, cprof_module_id guess);
/* The same, without asking the kernel about a module that has not been seen yet. */
cprof_module_id module_known_at(uintptr_t address);
const struct cprof_module *module_facts(cprof_module_id id);
/* Whether it is sure never to be unloaded. */
bool module_is_lasting(cprof_module_id id);
void module_set_lasting(cprof_module_id id);

/* Goes up whenever a module leaves or comes back. In most programs it stays 0. */
extern uint32_t modules_generation;
bool module_is_still_there(cprof_module_id id);

static inline bool module_is_loaded(cprof_module_id id)
{
    return !__atomic_load_n(&modules_generation, __ATOMIC_RELAXED) || module_is_still_there(id);
}

/* How often it has come back after being unloaded. */
uint32_t module_times_loaded(cprof_module_id id);
struct address_range module_program(void);

/* For a scan of the loader's list, which has a number that is higher each time. */

/* The loader has this module. A relative `name` is looked up among the mappings, of which its first
 * ends at `first_end`. */
void module_listed(struct cprof_module *facts, const char *name, uintptr_t first_end,
                   uint64_t scan);
/* The same, without a lock, if the module at the address has these facts; or with NULL, if it was
 * listed before. False otherwise. */
bool module_still_listed(uintptr_t address, const struct cprof_module *facts, uint64_t scan);
/* Takes those that have run their last destructor for gone, until they are listed again. Returns
 * whether there were any. */
bool modules_finish_unloading(void);
/* After a scan of the whole list. */
void modules_drop_unlisted(uint64_t scan);

/* The module at this address is running its last destructor. */
void module_unloading(uintptr_t address);

/* Says where in its module a set of hooks is. */
void module_set_runtime_code(struct address_range code);
/* Records code that the runtime generated, as a module. */
void module_add_runtime_code(struct address_range code);
/* Whether the address, which is in that module, is in cprof's own code. */
bool module_is_runtime_code(cprof_module_id id, uintptr_t address);

/* Comes first in each profile. A forked child lists its parent's modules, under the same ids.
 * `changed` is called, under the lock, whenever one leaves or comes back. */
void modules_begin(void (*changed)(void));
