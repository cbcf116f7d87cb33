#include "sources/calls/reopen.h"

struct saved_call call_save(const struct frame *frame)
{
    const struct cprof_arc *arc = frame_arc(frame);
    return (struct saved_call){arc->pc, arc->site, arc->callee, frame_position(frame),
                               arc->flags & (uint16_t) ~(CPROF_ARC_INNER | CPROF_ARC_REPEAT)};
}

bool call_reopen(struct lane *lane, const struct saved_call *call)
{
    struct frame *caller = stack_top(&lane->stack);
    const struct arc_key key = {call->pc, call->site, call->callee,
                                arcs_name_of(&lane->arcs, caller), call->flags};
    struct slot *slot = arc_slot(&lane->arcs, &key, caller);
    struct cprof_arc *arc = slot ? arc_to_enter(&lane->arcs, slot) : NULL;
    return arc && lane_push(lane, arc, call->position, NULL);
}

void calls_inherit(struct lane *lane, const struct lane *parent)
{
    const struct frame *last = stack_top(&parent->stack);
    const struct fibre fibre = parent->stack.fibre;
    if (fibre.base && !fibre.below)
        stack_begin_fibre(&lane->stack, fibre.base);
    for (struct frame *frame = last ? stack_bottom(&parent->stack) : NULL; frame;
         frame = frame == last ? NULL : frame_above(frame)) {
        const struct saved_call call = call_save(frame);
        if (!call_reopen(lane, &call))
            return;
        if (frame == fibre.below)
            stack_begin_fibre(&lane->stack, fibre.base);
    }
}
