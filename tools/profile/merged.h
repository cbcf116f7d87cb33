/* merged.h: a whole profile in one file, by name, so that it needs no binary. See cprof(5). */
#pragma once
#include "profile/builder.h"
#include "profile/file.h"

#include <stdio.h>

/* Load the profile with `site_lines`. The caller checks the stream for errors. */
void merged_write(const struct profile *profile, FILE *out);

bool merged_read(struct builder *builder, const struct profile_file *file, struct error *error);
