/* changes.h: the flat profile under --diff. */
#pragma once
#include "view/request.h"

void print_changes(struct output *out, const struct request *request);

/* An exact difference, with its sign. */
void cell_count_change(struct table *table, uint64_t before, uint64_t now);
