/* body_end.h: where a function's text ends. Debug information does not say, so the text is read. */
#pragma once
#include "profile/source/source.h"

/* For a function whose heading is on line `first`, which exists, and that has code on the line
 * `last_known`. That is also the answer if the end cannot be told. */
uint32_t last_body_line(struct source_cache *sources, const char *file, uint32_t first,
                        uint32_t last_known);
