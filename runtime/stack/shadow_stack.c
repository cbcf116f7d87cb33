#include "stack/shadow_stack.h"

struct cprof_arc no_arc;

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
        (struct frame){.arc = &no_arc, .fingerprint = previous ? 1 : 0, .position = UINTPTR_MAX};
    return segment;
}

/* For a stack that is free or held in C. The wall sampler reads these too. */
static void set_top(struct shadow_stack *stack, struct frame *top)
{
    const bool changes_segment = segment_of(top) != segment_of(stack->top);
    publish(&stack->top, top);
    if (changes_segment)
        publish(&stack->segment_changes, stack->segment_changes + 1);
    if (!stack_is_held(stack))
        stack_release(stack);
}

struct frame *stack_top_from_outside(const struct shadow_stack *stack)
{
    const uint64_t changes = load_published(&stack->segment_changes);
    const struct frame *known_top = load_published(&stack->top);
    const struct fast_state *fast = stack->fast;
    /* A thread that left unnoticed has no TLS any more, or another thread has it. */
    if (!known_top || !address_readable((uintptr_t)fast))
        return NULL;
    const uint32_t top_low = (uint32_t)load_published(&fast->top);
    if (load_published(&fast->stack) != stack)
        return NULL;
    struct frame *last_set = load_published(&stack->top), *top = top_from(top_low, last_set);
    const bool steady = load_published(&stack->segment_changes) == changes &&
                        segment_of(top) == segment_of(known_top);
    return frame_or_below(steady ? top : last_set);
}

uintptr_t stack_holder(const struct shadow_stack *stack, struct address_range alternate)
{
    const uintptr_t on_own = fast_state_holder_near(stack->fast, stack->machine->known.end);
    const uintptr_t on_alternate = fast_state_holder_near(stack->fast, alternate.start);
    if (machine_stack_has(stack->machine, on_own))
        return on_own;
    return range_has(alternate, on_alternate)
               ? on_alternate
               : fast_state_holder_near(stack->fast, (uintptr_t)&alternate);
}

bool stack_open(struct shadow_stack *stack)
{
    stack->first_segment = new_segment(NULL);
    if (stack->first_segment)
        set_top(stack, stack->first_segment->frames);
    return stack->first_segment != NULL;
}

void stack_close(struct shadow_stack *stack)
{
    for (struct segment *segment = stack->first_segment, *next; segment; segment = next) {
        next = segment->next;
        chunk_return(segment);
    }
    stack->first_segment = NULL;
    stack->top = NULL;
}

bool stack_push(struct shadow_stack *stack, struct cprof_arc *arc, uintptr_t position,
                uint64_t *context)
{
    struct segment *segment = segment_of(stack->top);
    if (frame_ends_segment(stack->top) && !segment->next) {
        segment->next = new_segment(segment);
        if (!segment->next)
            return false;
    }
    /* Its exit will leave the next segment's marker on top. */
    if (frame_ends_segment(stack->top))
        frame_invalidate(stack->top);
    struct frame *frame = frame_above(stack->top);
    frame->arc = arc;
    frame->fingerprint = frame_fingerprint(arc->callee, position);
    frame->position = position;
    frame->context = context;
    set_top(stack, frame);
    signal_fence();
    arc_open(arc, stack_clock(stack));
    return true;
}

/* Whether the handlers' calls belong to this frame. It is compared by place, since the interrupted
 * hook may have popped `owed_to` itself. */
static bool is_owed_calls(const struct shadow_stack *stack, const struct frame *frame)
{
    const struct frame *innermost = load_relaxed(&stack->owed_to);
    return segment_of(frame) == segment_of(innermost) && frame <= innermost;
}

void stack_pop_to(struct shadow_stack *stack, const struct frame *kept)
{
    struct frame *frame = stack_top(stack);
    for (; frame != kept; frame = frame_below(frame)) {
        if (is_owed_calls(stack, frame))
            stack_collect_owed(stack);
        arc_close(frame->arc, stack_clock(stack));
        frame_invalidate(frame);
    }
    signal_fence();
    set_top(stack, frame ? frame : stack->first_segment->frames);
}

void stack_begin_fibre(struct shadow_stack *stack, uintptr_t base)
{
    stack->fibre = (struct fibre){base, stack_top(stack)};
    /* Or a fast path, back on the thread's own stack, would just pop the coroutine's frames. */
    for (struct frame *frame = segment_of(stack->top)->frames; frame <= stack->top; frame++)
        frame_invalidate(frame);
}

void stack_mend_top(const struct shadow_stack *stack)
{
    /* The bottom marker's callee and position both come to 0. */
    struct frame *top = stack->top;
    top->fingerprint = frame_fingerprint(frame_arc(top)->callee, frame_position(top));
}

static bool is_closed(const struct frame *frame)
{
    return arc_keeps_seqs(frame->arc) && !arc_is_open(frame->arc);
}

struct frame *stack_last_open(const struct shadow_stack *stack)
{
    struct frame *last = stack_top(stack);
    for (struct frame *frame = last; frame; frame = frame_below(frame))
        if (is_closed(frame))
            last = frame_below(frame);
    return last;
}

void stack_reopen(struct shadow_stack *stack, const struct frame *last)
{
    struct frame *kept = NULL;
    while (kept != last) {
        struct frame *frame = kept ? frame_above(kept) : stack_bottom(stack);
        if (arc_keeps_seqs(frame->arc) && arc_is_open(frame->arc))
            break; /* Left over from an earlier call by the same arc. */
        arc_open(frame->arc, stack_clock(stack));
        kept = frame;
    }
    set_top(stack, kept ? kept : stack->first_segment->frames);
}
