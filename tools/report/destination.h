/* destination.h: refuses to write where a report would do harm. */
#pragma once
#include "report/options.h"

/* Whether -o names nothing that the user would miss. `profile` is NULL if none was loaded. */
bool destination_is_safe(const struct options *options, const struct profile *profile,
                         struct error *error);
