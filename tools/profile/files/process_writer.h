/* process_writer.h: what a profile's writer record says: whether its process is still running, and
 * what it could not write after it gave up rights. */
#pragma once
#include "profile/files/file.h"
#include "profile/profile.h"

/* `file->is_locked` is only one sign of it. `is_shared` if the file holds several processes. */
bool writer_is_running(const struct profile_file *file, bool is_shared);

/* Why the file could not grow, with advice. */
void note_growth_failure(struct profile *profile, const struct profile_file *file);
void note_confinement(struct profile *profile, const struct profile_file *file);
