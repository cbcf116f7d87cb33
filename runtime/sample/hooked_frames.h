/* hooked_frames.h: pairs the frames of the machine stack with those of the shadow stack, which know
 * their arcs and the functions inlined in them. Both are walked outwards together. */
#pragma once
#include "stack/shadow_stack.h"
#include "unwind/unwind.h"

struct hooked_frames {
    const struct shadow_stack *stack;
    struct frame *next; /* NULL when there are no more. */
};

/* Moves to the frame below. A signal handler's stack goes on in the one that it interrupted. */
static inline void hooked_skip(struct hooked_frames *frames)
{
    frames->next = frames->next ? frame_below(frames->next) : NULL;
    while (!frames->next && frames->stack->interrupted) {
        frames->stack = frames->stack->interrupted;
        frames->next = stack_top(frames->stack);
    }
}

/* For the machine frame that reached from `sp` to where the cursor is now. Passes over frames that
 * have returned. If the function has hooks, returns its frame; those from `next` down to that one
 * are inlined in it. */
const struct frame *hooked_match(struct hooked_frames *frames, uintptr_t sp,
                                 const struct unwind_frame *left,
                                 const struct unwind_cursor *cursor);
