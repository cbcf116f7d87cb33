/* process_parts.h: reads every process in a file that the runtime wrote. */
#pragma once
#include "profile/files/process_file.h"

bool process_parts_read(struct builder *builder, struct profile_file *file, struct error *error);
