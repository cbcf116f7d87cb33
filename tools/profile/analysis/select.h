/* select.h: which rows to show, and in what order. Threads and events are chosen at load. */
#pragma once
#include "base/error.h"
#include "base/words.h"
#include "profile/profile.h"

enum sort_key {
    SORT_DEFAULT, /* By self; under a diff, largest change first. */
    SORT_SELF,
    SORT_TOTAL,
    SORT_CALLS,
    SORT_SEQS,
    SORT_FIRST,
    SORT_NAME,
};

struct filter {
    struct words functions; /* Globs: for a name, with or without arguments, or a symbol. */
    struct words excluded;  /* The same, for functions to leave out. */
    struct words images;    /* Globs: for a path or its last component. */
    enum sort_key sort;     /* Times are those of the first event, then of the next. */
    size_t top;             /* 0 for all. */
};

struct selection {
    ARRAY(uint32_t) functions; /* The rows: matching, sorted and cut to `top`. */
    size_t matched;            /* How many there were before the cut. */
    bool *function_shown;      /* By id: is among the rows. */
    bool *function_matches;    /* By id: passes the globs, whatever `top` is. */
    bool *image_matches;       /* By id. */
};

void selection_make(struct selection *selection, const struct profile *profile,
                    const struct filter *filter);
void selection_free(struct selection *selection);

/* From "self", "total", "calls", "seqs", "first" or "name". */
bool sort_key_parse(const char *word, enum sort_key *key);

/* Whether `text` is what a table calls the function, with any place that tells it from namesakes.
 */
bool function_has_label(const struct function *function, const char *text);

bool function_matches(const struct function *function, const char *glob);
bool function_matches_any(const struct function *function, struct words globs);

/* The function that NAME means: a name with or without its arguments, a label, a symbol, or
 * FILE:NAME. NO_ID if there is none or several, and the error lists the candidates. */
uint32_t profile_find_function(const struct profile *profile, const char *name,
                               struct error *error);
