/* claim.h: gives a new profile its name without harming any other. */
#pragma once
#include "base/text.h"
#include "cprof_format.h"

/* The first bytes of every profile of a process. */
struct file_start {
    struct cprof_file_header header;
    struct cprof_record record;
    struct cprof_process process;
};

/* Creates a file that holds `start`, at `path` if `may_replace` and nothing worth keeping is there,
 * else at `path`.PID; `path` is updated. A process started by the owner of `path` joins its run,
 * which changes `start`. Returns a descriptor, or -errno.
 *
 * The file is locked, as a sign of life, for as long as the descriptor or a mapping of it lasts. */
int claim_file(struct text *path, bool may_replace, struct file_start *start);

/* Creates a hidden file that can be renamed to `path`. Returns a descriptor, or -errno. */
int claim_draft(const char *path, struct text *draft);
