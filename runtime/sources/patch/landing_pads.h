/* landing_pads.h: where an exception enters a function, by the table that gcc and LLVM write. */
#pragma once
#include "sources/patch/survey.h"

/* For an exception that leaves the call at that address. 0 if it goes on to the function's caller;
 * UINTPTR_MAX if the table cannot be read. */
uintptr_t landing_pad_of(const struct survey *survey, const struct function *function,
                         uintptr_t call);

/* Marks its pads as targets. False if it may have others. */
bool landing_pads_mark(const struct survey *survey, const struct function *function);
