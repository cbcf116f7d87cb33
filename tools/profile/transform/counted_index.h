/* counted_index.h: finds the counted function that a piece of inlined code came from. */
#pragma once
#include "profile/profile.h"

struct counted_index {
    const struct profile *profile;
    struct map by_symbol, by_line; /* With a rank, as several functions may share either. */
    struct string_pool file_names;
};

/* Of the functions whose calls are known by now. */
struct counted_index counted_index_make(const struct profile *profile);
void counted_index_free(struct counted_index *index);

/* NO_ID if there is none. `inlined` is one of the same profile's. */
uint32_t counted_index_find(struct counted_index *index, const struct inlining *inlined);
