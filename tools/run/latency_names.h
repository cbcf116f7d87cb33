/* latency_names.h: the runtime matches CPROF_LATENCY with symbols as they are. This turns the C++
 * names in it, as reports show them, into symbols. */
#pragma once
#include "base/error.h"

/* Rewrites the variable, if it is set, from the symbols of the program and its libraries. */
bool mangle_latency_names(const char *program, struct error *error);
