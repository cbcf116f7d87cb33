/* blocked.h: the places in the user's code where threads waited, with what for. */
#pragma once
#include "profile/source/lines.h"

struct blocked_place {
    struct line_cost line; /* Only its function, file, line, inlined_from and image are set. */
    const char *call;      /* The library function, or else the system call; NULL if unknown. */
    const char *object;    /* The lock's or condition's name or address; NULL if there is none. */
    struct amount amount;  /* Of the event `blocked`. */
};

struct blocked_places {
    ARRAY(struct blocked_place) rows; /* Longest first. */
    size_t left_out;
    struct string_pool texts;
};

/* Only those in functions that are `wanted`, and at most `top` unless that is 0. */
struct blocked_places find_blocked_places(const struct profile *profile, const bool *wanted,
                                          size_t top);
void blocked_places_free(struct blocked_places *places);

/* Why there are no such figures, or NULL. */
const char *blocked_problem(const struct profile *profile);
