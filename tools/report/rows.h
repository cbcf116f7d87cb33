/* rows.h: turns the options into a request, by choosing each view's rows. */
#pragma once
#include "report/options.h"

struct rows {
    struct request request; /* Points into this struct, which therefore must not move. */
    struct filter filter;
    struct selection *selections; /* One for each view, then the request's own. */
    struct chosen_view *views;
    char **labels;
};

/* Leaves the request's style to the caller. */
void rows_choose(struct rows *rows, const struct options *options, const struct profile *profile);
/* Sets the functions' `label`s, if the options name any function. */
void label_functions(struct profile *profile, const struct options *options);

void rows_free(struct rows *rows);
