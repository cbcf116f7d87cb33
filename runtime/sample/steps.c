#include "sample/steps.h"

#include <string.h>

#include "base/system.h"

enum { FIRST_CAPACITY = 32, USUAL_CAPACITY = 512, INNERMOST_KEPT = 128 };

static bool is_same(const struct sampled_call *a, const struct sampled_call *b)
{
    return a->site == b->site && a->callee == b->callee && a->caller == b->caller &&
           a->arc == b->arc;
}

/* Notes the step, unless an equal one has been. */
static bool is_first_seen(struct steps *steps, const struct sampled_call *call, uint32_t place)
{
    const uint64_t hash = (call->site ^ call->callee << 7 ^ call->arc) * 0x9e3779b97f4a7c15U;
    for (uint64_t slot = hash >> 36;; slot++) {
        uint32_t *seen = &steps->seen[slot & (2 * steps->capacity - 1)];
        if (!*seen)
            return (*seen = place);
        if (is_same(&steps->items[*seen].call, call))
            return false;
    }
}

/* Only the outermost of equal calls makes a node. The last step is not yet filled in. */
static void drop_repeats(struct steps *steps)
{
    struct step *items = steps->items;
    uint32_t first_kept = steps->count - 1;
    memset(steps->seen, 0, 2 * (size_t)steps->capacity * sizeof *steps->seen);
    for (uint32_t i = first_kept; i-- > INNERMOST_KEPT;)
        if (is_first_seen(steps, &items[i].call, first_kept - 1))
            items[--first_kept] = items[i];
    const uint32_t count = steps->count;
    steps->count = INNERMOST_KEPT;
    for (uint32_t i = first_kept; i < count; i++)
        items[steps->count++] = items[i];
}

bool steps_make_room(struct steps *steps, struct arena *arena)
{
    if (steps->capacity >= USUAL_CAPACITY)
        drop_repeats(steps);
    if (steps->count < steps->capacity / 4 * 3)
        return true;
    const size_t capacity = steps->capacity ? 2 * steps->capacity : FIRST_CAPACITY;
    const size_t seen_size = capacity >= USUAL_CAPACITY ? 2 * capacity * sizeof *steps->seen : 0;
    struct step *items = arena_take(arena, capacity * sizeof *items + seen_size);
    if (!items)
        return false;
    for (uint32_t i = 0; i < steps->count; i++)
        items[i] = steps->items[i];
    steps->items = items;
    steps->seen = (uint32_t *)(items + capacity);
    signal_fence(); /* A handler may jump away. */
    steps->capacity = (uint32_t)capacity;
    return true;
}
