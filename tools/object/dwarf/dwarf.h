/* dwarf.h: source positions by address. Only the units that are asked about are read. */
#pragma once
#include "object/object.h"

struct dwarf;

/* Where the object is, from which its .dwo and .dwp files are found. */
struct dwarf_origin {
    const char *path;       /* NULL if it is not a file. */
    const char *debug_path; /* NULL without a separate debug file. */
    struct debug_dirs dirs;
};

/* `supplement` may be NULL. The first thing that goes wrong, now or later, is put in `problem`. */
struct dwarf *dwarf_open(const struct elf_file *elf, const struct elf_file *supplement,
                         struct dwarf_origin origin, struct error *problem);
void dwarf_close(struct dwarf *dwarf);

/* See their namesakes in object.h. */
struct source_frames dwarf_frames_at(struct dwarf *dwarf, uint64_t address);
bool dwarf_function_at(struct dwarf *dwarf, uint64_t address, struct source_function *function);
struct line_ranges dwarf_lines_in(struct dwarf *dwarf, uint64_t start, uint64_t end);
void dwarf_folded_names(struct dwarf *dwarf, uint64_t address, struct name_list *names);
