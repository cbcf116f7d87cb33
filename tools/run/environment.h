/* environment.h: the variables that load the runtime and tie a run's processes together. */
#pragma once
#include "base/error.h"

/* A new string: the runtime that belongs to this cprof-run. NULL if it is missing. */
char *find_runtime(struct error *error);

bool preload_runtime(const char *library, struct error *error);

/* Makes CPROF_OUTPUT absolute and sets CPROF_RUN. `outer_output` is CPROF_OUTPUT as inherited. */
bool start_run(const char *outer_output, struct error *error);
