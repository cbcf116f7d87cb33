/* exclusion.h: the list that makes gcc leave functions without hooks. */
#pragma once
#include "profile/analysis/overhead.h"

/* From `causes`, sets `gcc_flag` and what it takes along, since gcc matches substrings. */
void make_exclusion_list(struct overhead *overhead, const struct profile *profile);
