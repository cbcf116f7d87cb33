/* frame.h: an open call, on a shadow stack. */
#pragma once
#include "stack/hook_layout.h"
#include "stack/open_arc.h"

/* A stack tree that has this frame takes its bit off `position`, which every push overwrites. */
enum frame_mark { MARK_SIGNAL, MARK_HEAP, MARK_NONE };

struct frame {
    struct cprof_arc *arc;
    /* Callee and position in one word. The difference between two frames' fingerprints is the same
     * whenever the same caller calls from the same depth, so one comparison shows that the top
     * frame is this arc's caller and is alive. */
    uint64_t fingerprint;
    /* With CPROF_ARC_RECORD, the word below the function's return address. Otherwise the word below
     * its stack pointer, where its calls will push theirs. */
    uintptr_t position;
    cprof_ref nodes[MARK_NONE];
};

static inline struct cprof_arc *frame_arc(const struct frame *frame)
{
    return load_relaxed(&frame->arc);
}

/* A position is aligned, so it reaches only the upper half. The lower is the callee's, for the exit
 * hook to compare. */
static inline uint64_t frame_fingerprint(uintptr_t callee, uintptr_t position)
{
    return callee + position * POSITION_FACTOR;
}

static inline uintptr_t frame_position(const struct frame *frame)
{
    return (frame->position + MARK_BITS) & ~(uintptr_t)MARK_BITS;
}

static inline bool frame_has_mark(const struct frame *frame, enum frame_mark mark)
{
    return -frame->position >> mark & 1;
}
