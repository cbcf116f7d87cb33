/* stacks.h: sampled stacks as the formats of other tools need them. */
#pragma once
#include "view/request.h"

/* A new array, by node: whether the stack that ends there holds one of the chosen rows. Stacks are
 * kept whole, so that those rows keep their totals. */
bool *stacks_kept(const struct request *request);

/* The same by frame. */
bool *frames_kept(const struct request *request);

/* A line of the function's own file for a location in its code. Code inlined from another file is
 * at the line of its call; without a location, the function is at its first line. */
uint32_t line_in_function(const struct profile *profile, uint32_t function, uint32_t location);

/* The arc that entered a frame's function, or NO_ID. */
uint32_t frame_arc(const struct profile *profile, const struct frame *frame);

/* The first event that is a time, or NO_ID. */
uint32_t first_time_event(const struct profile *profile);
