/* hooks_seen.h: says in the file which ways of counting have been at work. */
#pragma once
#include "base/system.h"
#include "file/store.h"

static inline void note_hooks_seen(enum cprof_hooks hooks)
{
    /* Read first, so that threads do not pass the cache line back and forth. */
    if (!(load_relaxed(&stored_process->hooks) & hooks))
        or_relaxed(&stored_process->hooks, hooks);
}
