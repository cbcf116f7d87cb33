/* The runtime does not add a call to a stack that already has it. For
 *
 *     main > run > step > eval > load > run > step > eval > add
 *
 * it keeps `load > run` and then `eval > add`, so eval's second frame follows run's, and has no
 * site. What lay between can only be calls from further up, and the shortest chain of them is taken
 * to be it. */
#include "profile/builder/repeats.h"

/* Marks the callers of the functions at `distance` from the frame. False if none is new. */
static bool mark_callers(struct repeat_finder *finder, const struct profile *profile,
                         uint32_t frame, uint32_t distance)
{
    const struct frame *frames = profile->frames.items;
    bool has_marked = false;
    for (uint32_t id = frames[frame].parent; frames[id].parent != NO_ID; id = frames[id].parent) {
        const struct repeat_step *callee = &finder->steps[frames[id].function];
        struct repeat_step *caller = &finder->steps[frames[frames[id].parent].function];
        if (frames[id].site == NO_ID || callee->frame_plus_one != frame + 1 ||
            callee->distance != distance || caller->frame_plus_one == frame + 1)
            continue;
        *caller = (struct repeat_step){frame + 1, frames[id].function, distance + 1};
        has_marked = true;
    }
    return has_marked;
}

void find_repeats(struct repeat_finder *finder, const struct profile *profile, uint32_t frame)
{
    const struct frame *last = &profile->frames.items[frame];
    finder->functions.count = 0;
    if (last->parent == NO_ID || last->site != NO_ID)
        return;
    if (!finder->steps)
        finder->steps = allocate(profile->functions.count, sizeof *finder->steps);
    finder->steps[last->function] = (struct repeat_step){frame + 1, NO_ID, 0};
    const struct repeat_step *step = &finder->steps[profile->frames.items[last->parent].function];
    for (uint32_t distance = 0; step->frame_plus_one != frame + 1; distance++)
        if (!mark_callers(finder, profile, frame, distance))
            return;
    for (; step->distance > 1; step = &finder->steps[step->next])
        array_push(&finder->functions, step->next);
}

void repeat_finder_free(struct repeat_finder *finder)
{
    free(finder->steps);
    array_free(&finder->functions);
}
