/* values.h: checks an option's value, and spells it as the runtime reads it. */
#pragma once
#include "base/error.h"

/* Each returns a new string, or NULL with what was expected in `error`. */
typedef char *value_reader(const char *text, struct error *error);

value_reader read_output, read_hz, read_events, read_signal, read_megabytes, read_globs;
