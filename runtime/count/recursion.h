/* recursion.h: spares most calls the question whether their callee is already active.
 *
 * Only a function on a cycle of the arcs seen so far can be, and an arc is added before its first
 * call is counted. A function's height is the length of the longest chain of arcs from it, up to a
 * small limit. One on a cycle is at the limit, so only a new arc between two such starts a search.
 */
#pragma once
#include "count/lane.h"

/* Sets ARC_MAY_RECURSE on every arc that needs it, now that this one exists. */
void recursion_add_arc(struct lane *lane, struct cprof_arc *arc);
