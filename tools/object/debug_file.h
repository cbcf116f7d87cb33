/* debug_file.h: finds the files that hold an object's debug information when it does not, and the
 * object itself when it has moved. */
#pragma once
#include "object/object.h"

/* Opens the separate debug file, by build-id or .gnu_debuglink, and returns its path as a new
 * string; NULL if none matches. A file of the right name from another build sets `problem`. */
char *open_debug_file(struct elf_file *debug, const struct elf_file *elf, const char *path,
                      struct debug_dirs dirs, struct error *problem);

/* Opens MiniDebugInfo: a small ELF file, compressed into .gnu_debugdata, with the symbols that
 * stripping removed. Its image is new memory, which the caller frees. */
bool open_mini_debug_info(struct elf_file *debug, const struct elf_file *elf,
                          struct error *problem);

/* Opens the file that dwz moved shared entries to. If `elf` names one and it cannot be found, sets
 * `problem`. */
bool open_supplement(struct elf_file *supplement, const struct elf_file *elf, const char *path,
                     struct debug_dirs dirs, struct error *problem);

/* A new string: the path of a file with this build-id that was once at `old_path`, or failing that
 * of its debug file, which has the names but not the code. NULL if there is neither. */
char *find_moved_file(const char *build_id, const char *old_path, struct debug_dirs dirs,
                      struct error *problem);
