/* globs.h: which symbols CPROF_LATENCY names. */
#pragma once
#include "base/text.h"

/* Keeps a copy of the list. False if it has no globs. */
bool globs_start(struct span list);

/* Lists them in the profile, each with whether it has matched yet. */
void globs_record(void);

/* The symbol without what the compiler adds to a clone's, such as ".isra.0". Empty for a piece of a
 * function, which has no calls of its own. */
struct span source_symbol(const char *symbol);

bool globs_match(struct span symbol);
