/* split.h: -gsplit-dwarf. The program keeps a skeleton of each unit, with its lines and addresses.
 * The unit's functions are in a .dwo file beside its object file, or in one .dwp for the program.
 */
#pragma once
#include "object/dwarf/dwarf.h"
#include "object/dwarf/unit.h"

/* Set `origin`, and leave the rest zero. */
struct split_files {
    struct dwarf_origin origin;
    struct split_file *package;        /* The .dwp, once found. */
    ARRAY(struct split_file *) opened; /* That too. */
    ARRAY(struct dwarf_file *) parts;  /* One for each unit that was asked for. */
};

/* The other half of a skeleton, opened; NULL, with a problem noted, if it cannot be found. */
struct unit *open_split_unit(struct split_files *files, struct unit *skeleton);

void split_files_free(struct split_files *files);
