/* released_options.h: which release brought each long option.
 *
 * An abbreviation means the option of the earliest release that has one starting with it. So a new
 * option never changes the meaning of a script that worked. */
#pragma once
#include <stddef.h>

/* Counts from 0. Options that are not released yet come last. */
size_t option_release(const char *name);
