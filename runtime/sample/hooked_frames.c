#include "sample/hooked_frames.h"

#include "cprof_arc_kinds.h"

/* An address within the frame's machine frame, whichever kind of position it has. */
static uintptr_t place_of(const struct frame *frame)
{
    return frame_position(frame) + sizeof(uintptr_t);
}

/* Under -pg a million frames may have returned and still be here. */
static void skip_returned_segments(struct hooked_frames *frames, uintptr_t sp)
{
    for (struct segment *segment; (segment = segment_of(frames->next))->previous &&
                                  place_of(&segment->frames[1]) + SMALLEST_PAGE < sp;)
        frames->next = &segment->previous->frames[LAST_FRAME];
}

static bool runs_in(const struct cprof_arc *arc, const struct unwind_frame *frame)
{
    /* Without an exit hook, the same call may have gone on to another function since. */
    return hook_reports_exits(arc->flags) || frame->function == frame->function_end ||
           (arc->pc > frame->function && arc->pc <= frame->function_end);
}

const struct frame *hooked_match(struct hooked_frames *frames, uintptr_t sp,
                                 const struct unwind_frame *left,
                                 const struct unwind_cursor *cursor)
{
    while (frames->next) {
        if (place_of(frames->next) < sp)
            skip_returned_segments(frames, sp);
        struct frame *host = frames->next;
        while (frame_arc(host)->flags & CPROF_ARC_INLINED && frame_below(host))
            host = frame_below(host);
        const struct cprof_arc *arc = frame_arc(host);
        if (place_of(host) >= cursor->sp)
            return NULL;
        if (place_of(host) >= sp && arc->site == cursor->pc && runs_in(arc, left))
            return host;
        frames->next = host;
        hooked_skip(frames);
    }
    return NULL;
}
