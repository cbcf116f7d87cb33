/* output_path.h: from the pattern in CPROF_OUTPUT to this process's path. */
#pragma once
#include "base/text.h"

#define DEFAULT_OUTPUT "cprof.out"

struct output_names {
    const char *directory; /* Where the run started. */
    const char *host, *program;
    uint32_t pid;
};

/* Copies the pattern with its variables filled in, so that a child that has changed them still
 * writes beside its parent. False if it is not valid. */
bool output_pattern_read(struct span given, struct text *pattern);

/* Gives an absolute path. Returns true if it names a new file in a directory that collects them,
 * which is then created, and in which nothing may be replaced. */
bool output_path(const char *pattern, const struct output_names *names, struct text *path);
