/* stack.h: the shadow stack. It grows by segments, so that frames never move under a hook. */
#pragma once
#include "count/arcs.h"
#include "count/lane.h"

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

static inline struct frame *stack_top(const struct lane *lane)
{
    return frame_or_below(lane_top(lane));
}

static inline struct frame *stack_bottom(const struct lane *lane)
{
    return &lane->first_segment->frames[1];
}

/* The instrumented hooks read the top before they hold the lane, and a second reading would cost
 * them dearly. So where a handler may leave another top than it found, the old one stops matching.
 */
static inline void frame_spoil(struct frame *frame)
{
    frame->check = ~frame_check(frame_arc(frame)->callee, frame_position(frame));
}

/* Undoes that for the top frame, after stack_pop_to. */
void stack_mend_top(const struct lane *lane);

/* For another thread, which may be running or have gone. NULL if the top cannot be read now. */
struct frame *stack_top_from_outside(const struct lane *lane);

bool stack_open(struct lane *lane);
void stack_close(struct lane *lane);

/* Opens the arc without counting a call. False without memory. */
bool stack_push(struct lane *lane, struct cprof_arc *arc, uintptr_t position);

/* Closes the frames above `kept`, or all of them if it is NULL. */
void stack_pop_to(struct lane *lane, const struct frame *kept);

/* After a hook was cut short: drops a frame that it had closed or not yet opened, and all above,
 * and closes a call that it had opened without a frame. */
void stack_repair(struct lane *lane);
