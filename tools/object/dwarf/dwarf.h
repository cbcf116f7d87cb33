/* dwarf.h: source positions by address. Only the units that are asked about are read. */
#pragma once
#include "object/object.h"

struct dwarf;

/* `supplement` may be NULL. The first thing that goes wrong, now or later, is put in `problem`. */
struct dwarf *dwarf_open(const struct elf_file *elf, const struct elf_file *supplement,
                         struct error *problem);
void dwarf_close(struct dwarf *dwarf);

/* See their namesakes in object.h. */
struct source_frames dwarf_frames_at(struct dwarf *dwarf, uint64_t address);
bool dwarf_function_at(struct dwarf *dwarf, uint64_t address, struct source_function *function);
struct line_ranges dwarf_lines_in(struct dwarf *dwarf, uint64_t start, uint64_t end);
