/* latency_changes.h: the timed functions under --diff. */
#pragma once
#include "profile/analysis/latency.h"
#include "view/request.h"

void print_latency_changes(struct output *out, const struct request *request,
                           const struct latencies *now);
