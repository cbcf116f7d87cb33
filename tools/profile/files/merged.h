/* merged.h: a whole profile in one file, by name, so that it needs no binary. See cprof(5). */
#pragma once
#include "base/output.h"
#include "profile/builder/builder.h"
#include "profile/files/file.h"

/* Load the profile with `site_lines`. */
void merged_write(const struct profile *profile, struct output *out);

bool merged_read(struct builder *builder, const struct profile_file *file, struct error *error);
