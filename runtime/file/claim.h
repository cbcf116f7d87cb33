/* claim.h: gives a new profile its name without harming any other. For work with descriptors. */
#pragma once
#include "base/text.h"
#include "file/writer.h"

/* Creates a file that holds `start`, at `path` if `may_replace` and nothing worth keeping is there,
 * else at `path`.PID; `path` is updated. A process started by the owner of `path` joins its run,
 * which changes `start`. Returns a descriptor, or -errno.
 *
 * The file is locked, as a sign of life, for as long as the descriptor or a mapping of it lasts. */
int claim_file(struct text *path, bool may_replace, struct file_start *start);
