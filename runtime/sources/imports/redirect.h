/* redirect.h: makes one module's tables lead to stubs. One caller at a time. */
#pragma once
#include "sources/imports/linkage.h"

/* Makes the stubs that modules share. It comes first, for every new module. `late` once the program
 * has begun to run. */
void redirect_choose(const struct linkage *linkage, bool late);
void redirect_module(const struct linkage *linkage);
bool redirect_is_done(const struct linkage *linkage);
