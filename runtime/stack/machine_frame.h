/* machine_frame.h: matches the shadow stack's frames with the machine stack's.
 *
 *     machine stack                          shadow stack
 *     │ ...            │
 *     ├────────────────┤ ◄─ cfa
 *     │ return address │ ═══ is the same ═══ the arc's site
 *     │ locals         │ ◄── lies within ─── the frame's position
 *     └────────────────┘ ◄─ sp
 *
 * A function that was inlined has a shadow frame but no machine frame. It lives as long as its
 * host, the function that it was inlined in. */
#pragma once
#include "stack/shadow_stack.h"
#include "unwind/unwind.h"

struct machine_frame {
    uintptr_t sp, cfa, return_address;
    struct address_range function; /* Empty if no unwind table describes it. */
    enum unwind_frame_kind kind;
};

/* Describes the cursor's frame, and moves the cursor to its caller's. */
static inline enum unwind_result machine_frame_next(struct unwind_cursor *cursor,
                                                    struct machine_frame *machine)
{
    struct unwind_frame left;
    const uintptr_t sp = cursor->sp;
    const enum unwind_result result = unwind_step(cursor, &left);
    *machine = (struct machine_frame){
        sp, cursor->sp, cursor->pc, {left.function, left.function_end}, left.kind};
    return result;
}

/* The frame of the function that this one is inlined in, or else itself. */
static inline struct frame *frame_host(struct frame *frame)
{
    while (frame_arc(frame)->flags & CPROF_ARC_INLINED && frame_below(frame))
        frame = frame_below(frame);
    return frame;
}

/* Whether the frame may stay on the shadow stack after its function has returned. */
static inline bool frame_may_linger(const struct frame *frame)
{
    return frame && !hook_reports_exits(frame_arc(frame)->flags);
}

/* Coroutines' stacks are farther apart than this. It spares nearly every exit the unwinder. */
static inline bool frame_is_near(const struct frame *frame, uintptr_t sp)
{
    return sp - frame_position(frame) + SMALLEST_PAGE < 2 * (uintptr_t)SMALLEST_PAGE;
}

/* Under -pg a million frames may have returned and still be here. A sample that looked at each
 * would outlast its period, and the program would never run again. */
static inline struct frame *frame_skip_returned_segments(struct frame *frame, uintptr_t sp)
{
    for (struct segment *segment; (segment = segment_of(frame))->previous &&
                                  frame_position(&segment->frames[1]) + SMALLEST_PAGE < sp;)
        frame = &segment->previous->frames[LAST_FRAME];
    return frame;
}

/* Whether the function that this return address is in has saved the frame pointer and its own
 * return address side by side. If not, the frame pointer is still some caller's. */
bool keeps_frame_record(uintptr_t pc);

/* Whether the machine frame is the very call that the host stands for. */
bool frame_runs_in(const struct frame *host, const struct machine_frame *machine);

/* The same for the cursor's frame, without a step, which is dear at an address not seen before.
 * False also when it cannot tell. */
bool frame_is_calling(const struct frame *host, const struct unwind_cursor *cursor);
