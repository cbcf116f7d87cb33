/* recursion.h: spares most calls the question whether their callee is already active.
 *
 * A function's height is the length of the longest chain of arcs seen from it. One in a cycle has
 * no finite height, so one whose height is below a small limit cannot be active when it is called.
 * Heights only grow, and only when an arc is added, which is before its first call is counted. */
#pragma once
#include "count/lane.h"

/* Sets ARC_MAY_RECURSE on every arc that needs it, now that this one exists. */
void recursion_add_arc(struct lane *lane, struct cprof_arc *arc);
