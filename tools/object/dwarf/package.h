/* package.h: the index of a .dwp file, which holds the .dwo files of a program end to end. */
#pragma once
#include "object/dwarf/sections.h"

/* Narrows `parts`, which start as the package's whole sections, to those of one unit. False if the
 * index does not have the unit. */
bool package_narrow(struct bytes index, uint64_t unit_id, struct bytes parts[DEBUG_SECTIONS]);
