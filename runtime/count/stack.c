#include "count/stack.h"

#include "base/system.h"
#include "count/tallies.h"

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
        (struct frame){.tally = &no_arc.tally, .check = previous ? 1 : 0, .position = UINTPTR_MAX};
    return segment;
}

/* For a lane that is free or held in C. The wall sampler reads these too. */
static void set_top(struct lane *lane, struct frame *top)
{
    const bool changes_segment = segment_of(top) != segment_of(lane->top);
    publish(&lane->top, top);
    if (changes_segment)
        publish(&lane->segment_changes, lane->segment_changes + 1);
    if (!lane_is_busy(lane))
        lane_free(lane);
}

struct frame *stack_top_from_outside(const struct lane *lane)
{
    const uint64_t changes = load_published(&lane->segment_changes);
    const struct frame *known_top = load_published(&lane->top);
    const struct lane_words *words = lane->words;
    /* A thread that left unnoticed has no TLS any more, or another thread has it. */
    if (!known_top || !address_readable((uintptr_t)words))
        return NULL;
    const uint32_t top_low = (uint32_t)load_published(&words->top);
    if (load_published(&words->lane) != lane)
        return NULL;
    struct frame *last_set = load_published(&lane->top), *top = top_from(top_low, last_set);
    const bool steady = load_published(&lane->segment_changes) == changes &&
                        segment_of(top) == segment_of(known_top);
    return frame_or_below(steady ? top : last_set);
}

bool stack_open(struct lane *lane)
{
    lane->first_segment = new_segment(NULL);
    if (lane->first_segment)
        set_top(lane, lane->first_segment->frames);
    return lane->first_segment != NULL;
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
    if (frame_ends_segment(lane->top) && !segment->next) {
        segment->next = new_segment(segment);
        if (!segment->next)
            return false;
    }
    /* Its exit will leave the next segment's marker on top. */
    if (frame_ends_segment(lane->top))
        frame_spoil(lane->top);
    struct frame *frame = frame_above(lane->top);
    frame->tally = &arc->tally;
    frame->check = frame_check(arc->callee, position);
    frame->position = position;
    set_top(lane, frame);
    arc->runtime_activity->latest = &arc->tally;
    signal_fence();
    tally_open(&arc->tally, lane_clock(lane));
    return true;
}

/* `owed_to` may have been above the top by the time that the interrupted hook was done. */
static bool is_owed_calls(const struct lane *lane, const struct frame *frame)
{
    const struct frame *innermost = load_relaxed(&lane->owed_to);
    return segment_of(frame) == segment_of(innermost) && frame <= innermost;
}

void stack_pop_to(struct lane *lane, const struct frame *kept)
{
    struct frame *frame = stack_top(lane);
    for (; frame != kept; frame = frame_below(frame)) {
        if (is_owed_calls(lane, frame))
            lane_collect(lane);
        tally_close(frame->tally, lane_clock(lane));
        frame_spoil(frame);
    }
    signal_fence();
    set_top(lane, frame ? frame : lane->first_segment->frames);
}

void stack_mend_top(const struct lane *lane)
{
    /* The bottom marker's callee and position both come to 0. */
    struct frame *top = lane->top;
    top->check = frame_check(frame_arc(top)->callee, frame_position(top));
}

static bool is_closed(const struct frame *frame)
{
    return tally_keeps_seqs(frame->tally) && !tally_is_open(frame->tally);
}

void stack_repair(struct lane *lane)
{
    struct frame *last = stack_top(lane), *kept = NULL;
    for (struct frame *frame = last; frame; frame = frame_below(frame))
        if (is_closed(frame))
            last = frame_below(frame);
    /* The clock does not move, so closing a call and opening it again is exact. */
    tallies_close_all(lane);
    while (kept != last) {
        struct frame *frame = kept ? frame_above(kept) : stack_bottom(lane);
        if (tally_keeps_seqs(frame->tally) && tally_is_open(frame->tally))
            break; /* Left over from an earlier call by the same arc. */
        tally_open(frame->tally, lane_clock(lane));
        kept = frame;
    }
    set_top(lane, kept ? kept : lane->first_segment->frames);
}
