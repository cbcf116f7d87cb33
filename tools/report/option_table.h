/* option_table.h: every option but the views, whose own table is in view/views.c. */
#pragma once
#include "report/options.h"

enum option_id {
    OPTION_FLAG, /* These three store at `field`. */
    OPTION_TEXT,
    OPTION_LIST,
    OPTION_VIEW,
    OPTION_SORT,
    OPTION_TOP,
    OPTION_DURING,
    OPTION_FAIL_ABOVE,
    OPTION_FORMAT,
    OPTION_COLOR,
    OPTION_DEMANGLE,
    OPTION_DIRECTORY_PATH,
    OPTION_FLAT_PROFILE,
    OPTION_NO_FLAT_PROFILE,
    OPTION_GRAPH,
    OPTION_NO_GRAPH,
    OPTION_ANNOTATED_SOURCE,
    OPTION_UNSUPPORTED, /* One of gprof's: `help` is the nearest of ours. */
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that rows are read. */
struct option_row {
    const char *name; /* Either this or `letter` may be missing. */
    char letter;
    const char *argument; /* NULL if it takes none; "[NAME]" if it need not be given. */
    const char *help;     /* NULL for another spelling, which --help leaves out. */
    enum option_id id;
    size_t field;        /* An offset in struct options. */
    const char *section; /* A heading to put before it in --help. */
};

/* Ends with a row of zeros. */
extern const struct option_row option_rows[];

static inline bool is_option_row(const struct option_row *row)
{
    return row->name || row->letter;
}

static inline bool argument_is_optional(const struct option_row *row)
{
    return row->argument && row->argument[0] == '[';
}

/* `name` may be cut short where that leaves no doubt. The error suggests the nearest option. */
bool option_named(const char *name, struct option_row *found, struct error *error);
bool option_lettered(char letter, struct option_row *found, struct error *error);

/* `value` is NULL if none was given. */
bool option_apply(struct options *options, const struct option_row *row, const char *value,
                  struct error *error);

/* Adds the view unless it is there with the same argument. */
struct view_choice *choose_view(struct options *options, const struct view *view,
                                const char *argument);

/* "text, json, csv..." */
void put_format_names(struct output *out);
