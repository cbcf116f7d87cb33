/* options.h: cprof-report's command line. */
#pragma once
#include "export/formats.h"
#include "profile/load_options.h"
#include "view/views.h"

struct word_list {
    const char **items;
    size_t count, capacity;
};

static inline struct words words_of(struct word_list list)
{
    return (struct words){list.items, list.count};
}

/* A view as asked for. gprof's -pNAME and -PNAME give it rows of its own. */
struct view_choice {
    const struct view *view;
    const char *argument;
    struct word_list only, except;
};

enum color_when { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

/* Its strings are those of argv, or in `pieces`. */
struct options {
    ARRAY(struct view_choice) views;
    struct word_list paths, functions, images, threads, events, debug_dirs, source_dirs;
    const char *since, *diff, *time_from, *output;
    struct string_pool pieces; /* Of the values that were lists. */
    const struct format *format;
    enum sort_key sort;
    enum color_when color;
    size_t top;              /* 0 if not given; SIZE_MAX for all. */
    uint64_t from_ns, to_ns; /* Of --during. */
    double fail_above;
    bool gated; /* There is a `fail_above`. */
    bool views_are_default, dump, call_sites, no_demangle, brief, help, version;
    bool inlines, inverted;
    bool no_flat, no_call_graph, by_line, uncalled, sum; /* gprof's -P, -Q, -l, -z and -s. */
};

/* Settles the format and the views too. Call options_free either way. */
bool options_parse(struct options *options, int argc, char **argv, struct error *error);
void options_free(struct options *options);

void print_help(struct output *out);
