/* history.h: how much the process held as time went by, for the timeline.
 *
 * That changes only in the allocator. So the first call after an interval has ended finds the total
 * as it was at that end, and no timer is needed. */
#pragma once
#include "cprof_heap.h"
#include "modules/linkage.h"

/* The clock is read on every call. If this module is the vDSO, that takes no system call. */
void history_find_clock(const struct linkage *module);

/* Comes first in each profile. */
void history_begin(struct cprof_heap *stored);

/* Comes before each change. */
void history_catch_up(void);
