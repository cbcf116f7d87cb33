/* edits.h: changes an image's code so that it leads to its stubs. */
#pragma once
#include "sources/patch/plan.h"

/* No other thread may be running the image. Returns 0, or -errno with nothing changed. */
int edits_apply(const struct plan *plan);
