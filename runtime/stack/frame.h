/* frame.h: an open call, on a shadow stack. sources/calls/README.md has a drawing. */
#pragma once
#include "stack/hook_layout.h"
#include "stack/open_arc.h"

struct frame {
    struct cprof_arc *arc;
    /* Callee and position in one word. The difference between two frames' fingerprints is the same
     * whenever the same caller calls from the same depth, so one comparison shows that the top
     * frame is this arc's caller and is alive. */
    uint64_t fingerprint;
    /* Where it is on the machine stack. With CPROF_ARC_RECORD, the word below the function's return
     * address. Otherwise the word below its stack pointer, where its calls will push theirs. */
    uintptr_t position;
    /* Only under CPROF_CONTEXTS: the counter of its calling context. See count/contexts.h. */
    uint64_t *context;
};

static inline struct cprof_arc *frame_arc(const struct frame *frame)
{
    return load_relaxed(&frame->arc);
}

/* A position is aligned, so it reaches only the upper half. The lower is the callee's, for the exit
 * hook to compare. */
static inline uint64_t frame_fingerprint(uintptr_t callee, uintptr_t position)
{
    return callee + (position << POSITION_SHIFT);
}

/* A segment's marker is above everything, so that it ends the hooks' search for a live frame; here
 * it counts as 0. */
static inline uintptr_t frame_position(const struct frame *frame)
{
    return frame->position == UINTPTR_MAX ? 0 : frame->position;
}
