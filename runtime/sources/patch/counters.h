/* counters.h: each thread's table of calls, and what the probes do when it lacks one. */
#pragma once
#include "sources/patch/directory.h"

/* Called by the probes' assembly. `stub` is an address in the probe. The first has yet to count the
 * call; the second hears of every so many calls of an item. */
void probe_missed(uintptr_t stub, uintptr_t site, uint32_t key);
void probe_warmed(uintptr_t stub, struct cprof_call *call, uint32_t key);

/* After recording has been paused. */
void counters_pause(void);
/* After a module has left or come back. */
void counters_refresh(void);
