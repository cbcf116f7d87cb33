/* call_graph_prefetch.h: entries come in order of cost, so their arcs and names lie all over
 * memory. Asking for them early keeps a graph that outgrows the cache as quick per row as a small
 * one. */
#pragma once
#include "view/request.h"

/* Call before each entry. `at` is its place in the selection, and `indexes` is by function. */
void prefetch_entries(const struct request *request, const uint32_t *indexes, size_t at);
