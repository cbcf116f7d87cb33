#include "count/stack.h"

#include "base/system.h"

_Static_assert(sizeof(struct segment) == CHUNK_SIZE, "the hooks find a segment's end by alignment");

static struct segment *new_segment(struct segment *previous)
{
    struct segment *segment = chunk_take();
    if (!segment)
        return NULL;
    segment->previous = previous;
    segment->next = NULL;
    /* Only the bottom marker may give the key of an arc that has no caller. */
    segment->frames[0] =
        (struct frame){.arc = &no_arc, .check = previous ? 1 : 0, .position = UINTPTR_MAX};
    return segment;
}

bool stack_open(struct lane *lane)
{
    lane->first_segment = new_segment(NULL);
    lane->top = lane->first_segment ? lane->first_segment->frames : NULL;
    return lane->top != NULL;
}

void stack_close(struct lane *lane)
{
    for (struct segment *segment = lane->first_segment, *next; segment; segment = next) {
        next = segment->next;
        chunk_return(segment);
    }
    lane->first_segment = NULL;
    lane->top = NULL;
}

bool stack_push(struct lane *lane, struct cprof_arc *arc, uintptr_t position)
{
    struct segment *segment = segment_of(lane->top);
    if (lane->top == &segment->frames[LAST_FRAME] && !segment->next) {
        segment->next = new_segment(segment);
        if (!segment->next)
            return false;
    }
    struct frame *frame = frame_above(lane->top);
    frame->arc = arc;
    frame->check = frame_check(arc->callee, position);
    frame->position = position;
    /* On the stack before it is open: see stack_drop_closed. The wall sampler reads it too. */
    publish(&lane->top, frame);
    arc->runtime_activity->latest = arc;
    signal_fence();
    if (!(arc->flags & CPROF_ARC_REPEAT))
        store_relaxed(&arc->seqs, arc->seqs + load_relaxed(&lane->clock));
    return true;
}

void stack_pop_to(struct lane *lane, const struct frame *kept)
{
    struct frame *frame = stack_top(lane);
    for (; frame != kept; frame = frame_below(frame)) {
        struct cprof_arc *arc = frame->arc;
        /* An exit hook that a handler jumped out of may have closed it already. */
        if (!(arc->flags & CPROF_ARC_REPEAT) && arc_is_open(arc))
            store_relaxed(&arc->seqs, arc->seqs - load_relaxed(&lane->clock));
    }
    signal_fence();
    store_relaxed(&lane->top, frame ? frame : lane->first_segment->frames);
}

void stack_drop_closed(struct lane *lane)
{
    struct frame *kept = stack_top(lane);
    for (struct frame *frame = kept; frame; frame = frame_below(frame))
        if (!(frame->arc->flags & CPROF_ARC_REPEAT) && !arc_is_open(frame->arc))
            kept = frame_below(frame);
    stack_pop_to(lane, kept);
}
