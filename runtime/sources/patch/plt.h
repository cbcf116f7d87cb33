/* plt.h: finds the entries of an image's PLT, so that they can be counted like functions. */
#pragma once
#include "sources/patch/imported.h"
#include "sources/patch/survey.h"

/* Gives each import that has an entry its `plt`. */
void plt_find(struct survey *survey, const struct imported_table *imports);

/* The word that a PLT entry at this address jumps through, or 0. */
uintptr_t plt_slot_behind(const struct survey *survey, uintptr_t address);
