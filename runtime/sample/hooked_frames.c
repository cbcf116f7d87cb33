#include "sample/hooked_frames.h"

#include "stack/machine_frame.h"

/* An address within the frame's machine frame, whichever kind of position it has. */
static uintptr_t place_of(const struct frame *frame)
{
    return frame_position(frame) + sizeof(uintptr_t);
}

const struct frame *hooked_match(struct hooked_frames *frames, uintptr_t sp,
                                 const struct unwind_frame *left,
                                 const struct unwind_cursor *cursor)
{
    const struct machine_frame machine = {
        sp, cursor->sp, cursor->pc, {left->function, left->function_end}, left->kind};
    while (frames->next) {
        if (place_of(frames->next) < sp)
            frames->next = frame_skip_returned_segments(frames->next, sp);
        struct frame *host = frame_host(frames->next);
        if (place_of(host) >= cursor->sp)
            return NULL;
        if (frame_runs_in(host, &machine))
            return host;
        frames->next = host;
        hooked_skip(frames);
    }
    return NULL;
}
