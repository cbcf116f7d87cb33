/* patch.h: counts calls in code that has no hooks, by changing it in memory. See README.md. */
#pragma once
#include "base/address_range.h"

/* The first three run only from constructors, so the loader keeps them from overlapping. */
void patch_start(void);
/* Libraries have been loaded, and none of their code has run. */
void patch_loaded(void);
/* An image's own copy of the hooks has started. Until then it cannot be told from the rest. */
void patch_hooks_attached(struct address_range hooks);

/* Libraries may have been unloaded. */
void patch_unloaded(void);
/* At exit: records the images that were loaded without our hearing of it. */
void patch_audit(void);
/* Comes first in each profile. A forked child lists the images that its parent patched. */
void patch_begin(void);
