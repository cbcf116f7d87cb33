/* nodes.h: from frames, which tell call sites apart, to the tree of functions. */
#pragma once
#include "profile/profile.h"

/* Makes the nodes, with their counts but no measures, and sets each frame's `node`. */
void add_nodes(struct profile *profile);
