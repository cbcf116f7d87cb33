/* debug_file.h: finds the files that hold an object's debug information when it does not. */
#pragma once
#include "object/object.h"

/* Opens the separate debug file, by build-id or .gnu_debuglink, and returns its path as a new
 * string; NULL if none matches. A file of the right name from another build sets `problem`. */
char *open_debug_file(struct elf_file *debug, const struct elf_file *elf, const char *path,
                      struct debug_dirs dirs, struct error *problem);

/* Opens the file that dwz moved shared entries to. If `elf` names one and it cannot be found, sets
 * `problem`. */
bool open_supplement(struct elf_file *supplement, const struct elf_file *elf, const char *path,
                     struct debug_dirs dirs, struct error *problem);
