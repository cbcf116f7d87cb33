/* tree_changes.h: the tree under --diff. */
#pragma once
#include "view/request.h"

void print_tree_changes(struct output *out, const struct request *request);
