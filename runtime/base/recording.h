/* recording.h: whether recording is on, for the whole process. process/pause.c changes it. */
#pragma once
#include "base/system.h"

extern bool recording_paused;

static inline bool is_paused(void)
{
    return load_relaxed(&recording_paused);
}

/* What a call adds to its counter. The hooks go on keeping the shadow stack during a pause. */
static inline uint64_t count_step(void)
{
    return !is_paused();
}
