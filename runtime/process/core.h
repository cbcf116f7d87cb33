/* core.h: the one copy of the runtime that a process uses. */
#pragma once
#include "hooks/core.h"

/* Starts this copy unless another has started. */
const struct core *core_in_use(void);
