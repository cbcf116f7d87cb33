/* output_path.h: from the pattern in CPROF_OUTPUT to this process's path. */
#pragma once
#include "base/text.h"

struct output_names {
    const char *directory; /* Where the run started. */
    const char *host, *program;
    uint32_t pid;
};

/* Gives an absolute path. Returns true if it names a new file in a directory that collects them,
 * which is then created, and in which nothing may be replaced. */
bool output_path(const char *pattern, const struct output_names *names, struct text *path);
