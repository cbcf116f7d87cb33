/* debuginfod.h: files from the servers in DEBUGINFOD_URLS, through debuginfod-find and its cache.
 */
#pragma once
#include "base/error.h"

/* `kind` is "debuginfo", "executable" or "source"; `source_path` is NULL except for the last.
 * Returns the downloaded file's path as a new string. NULL if no server has it, none is set, or
 * debuginfod-find is not installed. The first failure of any other kind is put in `problem`. */
char *debuginfod_find(const char *kind, const char *build_id, const char *source_path,
                      struct error *problem);

/* Whether `path`, which may be NULL, is one that debuginfod_find returned for this build. */
bool is_from_debuginfod(const char *path, const char *build_id);
