/* changes.h: the flat profile under --diff. */
#pragma once
#include "view/request.h"

void print_changes(struct output *out, const struct request *request);
