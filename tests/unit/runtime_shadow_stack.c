/* The shadow stack: its segments, and its repair after a handler jumped out of a hook. */
#include "support/counting_invariants.h"

enum { A = 0x401000, B = 0x402000, C = 0x403000, SITE = 0x400100 };

static struct host_lane lane;

static size_t frames(void)
{
    size_t count = 0;
    for (struct frame *frame = stack_top(&lane.stack); frame; frame = frame_below(frame))
        count++;
    return count;
}

static void frames_cross_segments_both_ways(void)
{
    host_open(&lane);
    const struct cprof_arc *outermost = host_call(&lane, A, SITE, false);
    for (int round = 0; round < 2; round++) {
        while (lane.depth < 3 * LAST_FRAME + 1)
            host_call(&lane, A, SITE, false);
        CHECK_EQUAL(frames(), 3 * LAST_FRAME + 1);
        check_invariants(&lane);
        host_return(&lane, 1);
        CHECK(frame_ends_segment(stack_top(&lane.stack)));
        host_return(&lane, lane.depth - 1);
        CHECK(stack_top(&lane.stack) == stack_bottom(&lane.stack));
    }
    host_return(&lane, 1);
    CHECK_EQUAL(outermost->seqs, 6 * LAST_FRAME + 1);
    check_invariants(&lane);
    host_close(&lane);
}

/* As lane.c does for an abandoned lane. */
static void repair(void)
{
    const struct frame *last = stack_last_open(&lane.stack);
    arcs_close_all(&lane.arcs, stack_clock(&lane.stack));
    stack_reopen(&lane.stack, last);
    contexts_catch_up(&lane.contexts, arcs_total_calls(&lane.arcs));
}

static void an_exit_that_closed_its_arc_but_left_its_frame(void)
{
    host_open(&lane);
    const struct cprof_arc *a = host_call(&lane, A, SITE, false);
    struct cprof_arc *b = host_call(&lane, B, SITE, false);
    arc_close(b, stack_clock(&lane.stack));
    repair();
    CHECK_EQUAL(frames(), 1);
    check_invariants(&lane);
    host_call(&lane, C, SITE, false);
    stack_pop_to(&lane.stack, NULL);
    CHECK_EQUAL(a->seqs, 3);
    CHECK_EQUAL(b->seqs, 1);
    host_close(&lane);
}

static void an_entry_that_counted_its_arc_but_pushed_no_frame(void)
{
    host_open(&lane);
    host_call(&lane, A, SITE, false);
    struct cprof_arc *b = host_call(&lane, B, SITE, false);
    uint64_t *context = stack_top(&lane.stack)->context;
    host_return(&lane, 1);
    lane.contexts.pending = context;
    arc_open(b, stack_clock(&lane.stack));
    b->calls++;
    lane.calls++;
    lane.stack.fast->clock--;
    repair();
    CHECK_EQUAL(frames(), 1);
    CHECK_EQUAL(b->seqs, 2);
    CHECK_EQUAL(*context, 2);
    check_invariants(&lane);
    host_close(&lane);
}

static void a_popped_frame_matches_no_hook(void)
{
    host_open(&lane);
    host_call(&lane, A, SITE, false);
    const struct frame *frame = stack_top(&lane.stack);
    CHECK_EQUAL((uint32_t)frame->fingerprint, A);
    host_return(&lane, 1);
    CHECK((uint32_t)frame->fingerprint != A);
    host_close(&lane);
}

int main(void)
{
    frames_cross_segments_both_ways();
    an_exit_that_closed_its_arc_but_left_its_frame();
    an_entry_that_counted_its_arc_but_pushed_no_frame();
    a_popped_frame_matches_no_hook();
    return unit_finish();
}
