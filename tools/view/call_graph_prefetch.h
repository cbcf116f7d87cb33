/* call_graph_prefetch.h: entries come in order of cost, so their arcs lie all over
 * memory. Asking for them early keeps a graph that outgrows the cache as quick per row as a small
 * one. */
#pragma once
#include "view/request.h"

/* Call before each entry. `at` is its place in the selection. */
void prefetch_entries(const struct request *request, size_t at);
