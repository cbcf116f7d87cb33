/* core.h: the one copy of the runtime that a process uses. */
#pragma once
#include "sources/calls/hook_abi.h"

__attribute__((visibility("default"))) extern const struct core cprof_core_1;

/* Starts this copy unless another has started. */
const struct core *core_in_use(void);

/* For a library's start-up code to call, after its relocation and before its constructors. */
void core_library_loaded(void);
