#include "sources/calls/fibres.h"

#include "base/fork.h"
#include "base/index.h"
#include "sources/calls/links.h"
#include "sources/calls/reopen.h"
#include "stack/liveness.h"

/* One for each place where a coroutine's stack has begun. It stays after the coroutine resumes,
 * since that may move to another thread before this one has run a hook to park it again. The next
 * search of the machine stack drops the calls that have ended since. */
struct parked {
    struct saved_call *calls;
    size_t count, capacity;
};

static struct lock lock RESET_ON_FORK;
static struct arena arena;
static struct index parked_by_base;

static struct parked *parked_at(uintptr_t base)
{
    const struct index_key key = {base, 0, 0};
    struct parked *parked = (struct parked *)index_get(&parked_by_base, key);
    if (!parked && (parked = arena_take(&arena, sizeof *parked)))
        index_put(&parked_by_base, &arena, key, (uintptr_t)parked);
    return parked;
}

/* False without memory. */
static bool park(const struct shadow_stack *stack)
{
    size_t count = 0;
    for (struct frame *frame = stack_top(stack); frame != stack->fibre.below;
         frame = frame_below(frame))
        count++;
    struct parked *parked = parked_at(stack->fibre.base);
    if (!parked)
        return false;
    parked->count = 0;
    if (count > parked->capacity) {
        struct saved_call *calls = arena_take(&arena, 2 * count * sizeof *calls);
        if (!calls)
            return false;
        parked->calls = calls;
        publish(&parked->capacity, 2 * count);
    }
    struct frame *frame = stack_top(stack);
    for (size_t i = count; i > 0; i--, frame = frame_below(frame))
        parked->calls[i - 1] = call_save(frame);
    publish(&parked->count, count);
    return true;
}

/* False without memory. */
static bool resume(struct lane *lane, uintptr_t base)
{
    struct shadow_stack *stack = &lane->stack;
    stack_pop_to(stack, find_waiting(stack, stack_top(stack)));
    stack_collect_owed(stack);
    stack_begin_fibre(stack, base);
    struct parked *parked = parked_at(base);
    bool whole = parked != NULL;
    for (size_t i = 0; whole && i < parked->count; i++)
        whole = call_reopen(lane, &parked->calls[i]);
    return whole;
}

void fibre_switch(struct lane *lane, uintptr_t base)
{
    struct shadow_stack *stack = &lane->stack;
    links_check_exits();
    lock_acquire(&lock);
    bool whole = true;
    if (stack->fibre.base) {
        whole = park(stack);
        stack_pop_to(stack, stack->fibre.below);
        stack->fibre = (struct fibre){0};
    }
    if (base)
        whole &= resume(lane, base);
    lock_release(&lock);
    if (!whole)
        store_loss(CPROF_LOSS_STACK_SWITCHES, 1);
}
