/* Copies, heights and contexts, against the definitions, on call graphs that keep gaining arcs. */
#include "support/counting_invariants.h"

enum { FUNCTIONS = 12, MAX_DEPTH = 30, NOBODY = FUNCTIONS };

static struct host_lane lane;

static uintptr_t address_of(uint32_t function)
{
    return 0x400000 + 0x100 * (uintptr_t)function;
}

static uint32_t function_at(uintptr_t address)
{
    return (uint32_t)((address - address_of(0)) / 0x100);
}

static uint32_t random_below(uint64_t *seed, uint32_t limit)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 33) % limit;
}

/* By caller and callee; the row NOBODY is also for a callee's own figure. */
struct seqs {
    uint64_t of_pair[FUNCTIONS + 1][FUNCTIONS], of_function[FUNCTIONS];
};

/* A new number goes once to every function and pair on the path. */
static void model_call(struct seqs *model, const uint32_t *path, size_t length)
{
    uint32_t seen = 0, seen_from[FUNCTIONS + 1] = {0};
    for (size_t i = 0; i < length; i++) {
        const uint32_t caller = i ? path[i - 1] : NOBODY, bit = 1U << path[i];
        model->of_function[path[i]] += !(seen & bit);
        model->of_pair[caller][path[i]] += !(seen_from[caller] & bit);
        seen |= bit;
        seen_from[caller] |= bit;
    }
}

/* As a reader adds them up. */
static void check_seqs(const struct seqs *model)
{
    struct seqs counted = {0};
    struct chain_walk walk = chain_walk(&lane.arcs.graph.arcs);
    for (const struct cprof_arc *arc; (arc = chain_next(&walk));) {
        const struct cprof_arc *into_caller = store_item(arc->caller);
        const uint32_t callee = function_at(arc->callee);
        if (arc_keeps_seqs(arc))
            counted.of_pair[into_caller ? function_at(into_caller->callee) : NOBODY][callee] +=
                (uint64_t)arc->seqs;
        if (!arc_is_copy(arc))
            counted.of_function[callee] += (uint64_t)arc->seqs;
    }
    CHECK(memcmp(&counted, model, sizeof counted) == 0);
}

/* One call in `rarity` may lead to an earlier function, and so close a cycle. */
static void random_calls(uint64_t seed, uint32_t rarity)
{
    struct seqs model = {0};
    uint32_t path[MAX_DEPTH] = {0};
    host_open(&lane);
    for (int step = 0; step < 30000; step++) {
        const uint32_t caller = lane.depth ? path[lane.depth - 1] : NOBODY;
        const uint32_t callee = random_below(&seed, FUNCTIONS);
        if (lane.depth < MAX_DEPTH &&
            (caller == NOBODY || callee > caller || random_below(&seed, rarity) == 0)) {
            path[lane.depth] = callee;
            host_call(&lane, address_of(callee),
                      address_of(caller) + 40 + 8 * (uintptr_t)random_below(&seed, 2),
                      random_below(&seed, 16) == 0);
            model_call(&model, path, lane.depth);
        } else {
            host_return(&lane,
                        random_below(&seed, 8) ? 1 : random_below(&seed, (uint32_t)lane.depth));
        }
        if (step % 1500 == 0)
            check_invariants(&lane);
    }
    host_return(&lane, lane.depth);
    check_invariants(&lane);
    check_seqs(&model);
    CHECK(rarity < 1000 || lane.unchecked_calls > 100);
    host_close(&lane);
}

static struct cprof_arc *call(uint32_t function)
{
    return host_call(&lane, address_of(function), 0x300000, true);
}

static void a_cycle_that_closes_late_is_found(void)
{
    host_open(&lane);
    for (int round = 0; round < 100; round++) {
        host_return(&lane, lane.depth);
        call(0), call(1), call(2);
    }
    CHECK(lane.unchecked_calls > 250);
    CHECK_EQUAL(call(0)->flags, CPROF_ARC_INNER);
    CHECK_EQUAL(call(1)->flags, CPROF_ARC_REPEAT);
    check_invariants(&lane);
    host_close(&lane);
}

static void only_functions_on_a_cycle_are_checked(void)
{
    static const uint32_t path[] = {0, 1, 2, 3, 1, 4, 5, 5, 6};
    host_open(&lane);
    for (int round = 0; round < 100; round++) {
        host_return(&lane, lane.depth);
        for (size_t i = 0; i < COUNT_OF(path); i++)
            call(path[i]);
    }
    for (struct frame *frame = stack_top(&lane.stack); frame; frame = frame_below(frame)) {
        const uint32_t function = function_at(frame_arc(frame)->callee);
        CHECK_EQUAL(lane.arcs.graph.functions.items[frame_arc(frame)->function].may_recurse,
                    function != 0 && function != 4 && function != 6);
    }
    check_invariants(&lane);
    host_close(&lane);
}

static void a_context_on_the_path_is_used_again(void)
{
    host_open(&lane);
    call(0), call(1);
    const uint64_t *first = stack_top(&lane.stack)->context;
    call(2), call(1);
    CHECK(stack_top(&lane.stack)->context == first);
    CHECK_EQUAL(*first, 2);
    /* 2 is active, but not on the path 0, 1, 3. */
    call(3), call(2);
    CHECK_EQUAL(*stack_top(&lane.stack)->context, 1);
    check_invariants(&lane);
    host_close(&lane);
}

static void without_room_calls_stay_with_their_nearest_ancestor(void)
{
    host_open(&lane);
    call(0), call(1);
    const struct cprof_context *known = (const void *)stack_top(&lane.stack)->context;
    host_stack_room = 0;
    call(2), call(3), call(4);
    host_return(&lane, 4);
    call(1), call(5);
    CHECK_EQUAL(known->calls, 2);
    CHECK_EQUAL(known->unplaced, 4);
    check_invariants(&lane);
    host_stack_room = UINT64_MAX;
    host_close(&lane);
}

int main(void)
{
    a_cycle_that_closes_late_is_found();
    only_functions_on_a_cycle_are_checked();
    a_context_on_the_path_is_used_again();
    without_room_calls_stay_with_their_nearest_ancestor();
    for (uint64_t seed = 1; seed <= 3; seed++) {
        random_calls(seed, 3);
        random_calls(seed, 100);
        random_calls(seed, 5000);
    }
    return unit_finish();
}
