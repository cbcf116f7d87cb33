/* json_latency.h: a function's "latency" in the JSON report. */
#pragma once
#include "export/json_writer.h"
#include "profile/analysis/latency.h"

/* Nothing if `latency` is NULL. `profile` is the one that it is of. */
void json_latency(struct json *json, const struct profile *profile, const struct latency *latency);
