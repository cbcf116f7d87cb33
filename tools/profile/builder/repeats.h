/* repeats.h: the calls that a sampled stack leaves out because they are already on it. */
#pragma once
#include "profile/profile.h"

struct repeat_finder {
    /* By function: its next step towards the frame, and how many steps that takes. */
    struct repeat_step {
        uint32_t frame_plus_one, next, distance;
    } * steps;
    ARRAY(uint32_t) functions; /* The answer, outermost first. */
};

/* Finds the functions that were left out between a frame and its parent: usually none. */
void find_repeats(struct repeat_finder *finder, const struct profile *profile, uint32_t frame);
void repeat_finder_free(struct repeat_finder *finder);
