/* process_file.h: reads what the runtime wrote for one process into the builder. */
#pragma once
#include "profile/builder/builder.h"
#include "profile/files/file.h"

/* Nothing is added on failure. */
bool process_file_read(struct builder *builder, const struct profile_file *file,
                       struct error *error);
