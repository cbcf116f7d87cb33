/* shadow_stack.h: the calls that are open, as the hooks have seen them.
 *
 * It grows by segments, so that frames never move under a hook. One hook at a time may hold it. */
#pragma once
#include "stack/fast_state.h"
#include "stack/machine_stack.h"

/* The coroutine whose frames are on top, if any. */
struct fibre {
    uintptr_t base;      /* Where its machine stack begins; 0 if the thread is on its own. */
    struct frame *below; /* The top frame of the thread's own stack; may be NULL. */
};

struct shadow_stack {
    /* While C holds the stack, the top frame. Otherwise only its segment is right. */
    struct frame *top;
    struct fast_state *fast, own_fast; /* `fast` is the thread's TLS, or else `own_fast`. */
    struct segment *first_segment;
    uint64_t segment_changes;
    struct machine_stack *machine;
    /* For a signal handler's stack, the one whose hook it interrupted; else NULL. */
    struct shadow_stack *interrupted;
    /* Calls that handlers made while a hook held this stack, and that the clock has yet to take in.
     * They belong to `owed_to` and the frames below it. See lane_credit. */
    int64_t owed;
    const struct frame *owed_to;
    struct fibre fibre;
};

struct segment {
    _Alignas(FRAME_SIZE) struct segment *previous;
    struct segment *next;
    /* The first is a marker that matches no hook, so crossing a boundary goes through C. */
    _Alignas(FRAME_SIZE) struct frame frames[CHUNK_SIZE / FRAME_SIZE - 1];
};

enum { LAST_FRAME = CHUNK_SIZE / FRAME_SIZE - 2 };

static inline struct segment *segment_of(const struct frame *frame)
{
    return (struct segment *)((uintptr_t)frame & ~(uintptr_t)(CHUNK_SIZE - 1));
}

/* The frame itself, or for a marker the frame below it. NULL at the bottom. */
static inline struct frame *frame_or_below(struct frame *frame)
{
    struct segment *segment = segment_of(frame);
    if (frame != segment->frames)
        return frame;
    return segment->previous ? &segment->previous->frames[LAST_FRAME] : NULL;
}

static inline struct frame *frame_below(struct frame *frame)
{
    return frame_or_below(frame - 1);
}

static inline bool frame_ends_segment(const struct frame *frame)
{
    return frame == &segment_of(frame)->frames[LAST_FRAME];
}

/* There must be one. */
static inline struct frame *frame_above(struct frame *frame)
{
    return frame_ends_segment(frame) ? &segment_of(frame)->next->frames[1] : frame + 1;
}

/* The top frame, or a segment's marker. From here on, only for the stack's own thread. */
static inline struct frame *stack_top_or_marker(const struct shadow_stack *stack)
{
    return top_from(load_relaxed(&stack->fast->top_low), stack->top);
}

/* NULL if no call is open. */
static inline struct frame *stack_top(const struct shadow_stack *stack)
{
    return frame_or_below(stack_top_or_marker(stack));
}

static inline int64_t stack_clock(const struct shadow_stack *stack)
{
    return load_relaxed(&stack->fast->clock);
}

static inline bool stack_is_held(const struct shadow_stack *stack)
{
    return stack->top && load_relaxed(&stack->fast->top) < 0;
}

/* The stack pointer of the hook that holds it, which may be on this sigaltstack. */
uintptr_t stack_holder(const struct shadow_stack *stack, struct address_range alternate);

static inline void stack_hold(struct shadow_stack *stack, uintptr_t stack_pointer)
{
    store_relaxed(&stack->fast->holder, holder_mark(stack_pointer));
    signal_fence(); /* Until here a handler may change the top. */
    store_relaxed(&stack->top, stack_top_or_marker(stack));
    publish(&stack->fast->top, (intptr_t)((uintptr_t)holder_mark(stack_pointer) << 32 | HELD_IN_C));
    signal_fence();
}

static inline void stack_release(const struct shadow_stack *stack)
{
    publish(&stack->fast->top, (intptr_t)stack->top);
}

/* Moves the clock by the calls that are owed. */
static inline void stack_collect_owed(struct shadow_stack *stack)
{
    const int64_t owed = load_relaxed(&stack->owed);
    if (owed) {
        arch_add_unsplit(&stack->owed, -owed);
        arch_add_unsplit(&stack->fast->clock, -owed);
    }
}

static inline struct frame *stack_bottom(const struct shadow_stack *stack)
{
    return &stack->first_segment->frames[1];
}

/* The instrumented hooks read the top before they hold the stack, and a second reading would cost
 * them dearly. So where a handler may leave another top than it found, the old one stops matching.
 */
static inline void frame_invalidate(struct frame *frame)
{
    frame->fingerprint = ~frame_fingerprint(frame_arc(frame)->callee, frame_position(frame));
}

/* Undoes that for the top frame, after stack_pop_to. */
void stack_mend_top(const struct shadow_stack *stack);

/* For another thread, which may be running or have gone. NULL if the top cannot be read now. */
struct frame *stack_top_from_outside(const struct shadow_stack *stack);

bool stack_open(struct shadow_stack *stack);
void stack_close(struct shadow_stack *stack);

/* Opens the arc without counting a call. False without memory. */
bool stack_push(struct shadow_stack *stack, struct cprof_arc *arc, uintptr_t position,
                uint64_t *context);

/* The frames that are pushed from now on are those of the coroutine with this base. */
void stack_begin_fibre(struct shadow_stack *stack, uintptr_t base);

/* Closes the frames above `kept`, or all of them if it is NULL. */
void stack_pop_to(struct shadow_stack *stack, const struct frame *kept);

/* These two mend a stack whose hook was cut short. The first passes over a frame that the hook had
 * closed or not yet opened, and all above it. The caller then closes every arc, and the second
 * opens those of the frames up to `last` again. The clock does not move, so that is exact. */
struct frame *stack_last_open(const struct shadow_stack *stack);
void stack_reopen(struct shadow_stack *stack, const struct frame *last);
