/* call_lines.h: an arc's calls by source line, for --call-sites in any format. */
#pragma once
#include "profile/profile.h"

/* The sites of one arc that share a line. */
struct call_line {
    const char *file; /* NULL if unknown. */
    uint32_t line;
    uint64_t calls;
    struct amount totals[PROFILE_EVENTS_MAX];
};

struct call_lines {
    struct call_line *items;
    size_t count, capacity;
};

/* Replaces what `lines` holds with the arc's, in source order. */
void call_lines_of(struct call_lines *lines, const struct profile *profile, const struct arc *arc);
