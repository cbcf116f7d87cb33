/* process_writer.h: what a profile's writer record says: whether its process is still running, and
 * what it could not write after it gave up rights. */
#pragma once
#include "profile/files/file.h"
#include "profile/profile.h"

/* Whether it was when the bytes were read; `file->is_locked` is only one sign of it. `is_shared` if
 * the file holds several processes, of which this one's begins at `offset`. */
bool writer_is_running(const struct profile_file *file, bool is_shared, size_t offset);

/* Why the file could not grow, with advice. */
void note_growth_failure(struct profile *profile, const struct profile_file *file);
void note_confinement(struct profile *profile, const struct profile_file *file);
