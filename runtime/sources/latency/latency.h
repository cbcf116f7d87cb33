/* latency.h: CPROF_LATENCY, which times every call of the functions that its globs name.
 *
 * A function's code is patched at its entry and its ways out. Where that cannot be done, and where
 * the function was inlined, -finstrument-functions' hooks time it instead. */
#pragma once
#include "base/system.h"
#include "cprof_format.h"

/* Once, while the runtime starts. */
void latency_start(void);

/* For each profile. A forked child lists its parent's functions. */
void latency_begin(void);

/* Looks in the images that are new, before they are patched. Only from a constructor. */
void latency_find_functions(void);

extern bool latency_is_on;

/* The rest is for the hooks, if that is set. They must keep the calls of such an arc, and the exits
 * of its frames, off their fast paths. */
bool latency_times_arc(const struct cprof_arc *arc);

/* With the call's frame on top of the thread's first lane. `at` is where the hook returns to. */
void latency_hook_entered(const struct cprof_arc *arc);
void latency_hook_leaving(const struct cprof_arc *arc, const struct registers *at);
