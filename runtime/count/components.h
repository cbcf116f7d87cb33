/* components.h: the strongly connected components of a lane's call graph, by Tarjan's algorithm. */
#pragma once
#include "count/functions.h"
#include "count/item_chain.h"

/* Heights are spaced, to leave room for functions that are added later. */
enum { HEIGHT_STEP = 2 };

/* Sets `may_recurse` in just the functions that are on a cycle, and puts each component a step
 * above the highest that it calls. `count` is at least the number of arcs, less copies. False, with
 * nothing changed, without memory. */
bool components_measure(struct function_table *functions, const struct item_chain *arcs,
                        size_t count);
