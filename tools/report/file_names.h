/* file_names.h: output names that promise a format which cprof does not write. */
#pragma once
#include "base/error.h"

/* False for such a name, with the nearest thing that can be had in the error. */
bool check_output_name(const char *path, struct error *error);
