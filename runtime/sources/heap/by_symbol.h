/* by_symbol.h: reaches a function whose code cannot be changed, through the loader's tables.
 *
 * Its symbol is made to name the handler, so the loader does the rest by its own rules, for lazy
 * binding, later libraries and dlsym alike. Words that it has already filled in are rewritten. The
 * function's address changes, and calls that pass no table are missed. */
#pragma once
#include <stdbool.h>

#include "sources/patch/redirection.h"

/* Sets `original`. False if some table may not be changed either. */
bool redirect_by_symbol(struct redirection *redirection);
