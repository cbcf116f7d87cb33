/* request.h: what every view and export is given. */
#pragma once
#include "profile/analysis/select.h"
#include "view/table.h"

struct request;

/* Prints through table.h, so that the view is CSV as well. `name` is its option's argument. */
typedef bool view_printer(struct output *out, const struct request *request, const char *name,
                          struct error *error);

struct view {
    const char *option;   /* Without the dashes. */
    const char *argument; /* "NAME", or NULL if it takes none. */
    const char *help;
    view_printer *print;
    bool needs_site_lines;
    enum sort_key sort; /* Unless the user gives one. */
};

struct chosen_view {
    const struct view *view;
    const char *argument;              /* NAME, for a view that takes one; NULL under -A. */
    const struct selection *selection; /* The request's, narrowed by gprof's -pNAME or -QNAME. */
};

struct request {
    const struct profile *profile;
    const struct filter *filter;
    const struct selection *selection; /* The rows that `filter` keeps, in order. */
    const char *const *labels;         /* By function, for tables: short, unique, not escaped. */
    const struct chosen_view *views;   /* Those the user asked for, or else the default. */
    size_t view_count;
    bool views_are_default;
    struct words threads; /* The globs that `profile` was narrowed to. */
    struct words source_dirs;
    struct style style;
    bool inverted;                     /* Trees and flame graphs are bottom-up. */
    bool call_sites;                   /* Split arcs by the line of the call. */
    bool uncalled;                     /* gprof's -z: the profile holds functions that never ran. */
    void (*warn)(const char *message); /* For what a format has to leave out. */
};

/* The first choice of the view with this option's name ("flat", "call-graph"), or NULL. */
const struct chosen_view *request_view(const struct request *request, const char *name);

/* For `labels`: new strings in a new array. C++ names are shortened unless `whole`, and functions
 * that share a name get their file. */
char **function_labels(const struct profile *profile, bool whole);
