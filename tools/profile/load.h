/* load.h: from the paths that a user gives to one profile. */
#pragma once
#include "base/error.h"
#include "profile/load_options.h"
#include "profile/profile.h"

/* NULL on failure. Free the result with profile_free. */
struct profile *profile_load(const struct load_options *options, struct error *error);
