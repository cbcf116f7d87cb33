/* copy_stacks.h: for the other parts of a copy. */
#pragma once
#include "profile/transform/copy.h"

/* The builder's frame for code at a location in a frame, both of them `from`'s: the innermost of
 * `inlined_functions` there, or else the frame itself. Either may be NO_ID. */
uint32_t copied_frame_at(const struct copy *copy, uint32_t frame, uint32_t location);
