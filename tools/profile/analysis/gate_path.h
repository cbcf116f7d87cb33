/* gate_path.h: where a failing --fail-above found its growth. */
#pragma once
#include "base/error.h"
#include "profile/profile.h"

/* Adds to `reason` the context whose calls grew most, if both profiles have contexts. With a
 * `function`, only contexts at or beneath it; otherwise pass NO_ID. */
void name_grown_path(const struct profile *profile, uint32_t function, struct error *reason);
