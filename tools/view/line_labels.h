/* line_labels.h: how the views of source lines name files and inlined functions. */
#pragma once
#include "profile/source/lines.h"
#include "profile/source/source.h"
#include "view/request.h"

/* Zero is empty. Add every file and name, finish, and then ask. NULLs are allowed. */
struct line_labels {
    struct string_pool paths, names, tails;
    ARRAY(uint32_t) tail_uses;
    char **short_names;
};

void line_labels_add(struct line_labels *labels, const char *file, const char *inlined_from);
void line_labels_finish(struct line_labels *labels);
void line_labels_free(struct line_labels *labels);

/* Without its directory, unless another file has the same name. */
const char *file_label(struct line_labels *labels, const char *file);
const char *inlined_label(struct line_labels *labels, const char *inlined_from);

/* Where a row's line is and whose it is. CSV has each part in a column of its own. */
void add_line_columns(struct table *table);
void cells_line(struct table *table, const struct request *request, struct line_labels *labels,
                const struct line_cost *row);

/* Each warns of a file once. Nothing in CSV. */
struct source_warnings {
    struct string_pool seen;
    size_t missing;
};

void warn_about_source(struct output *out, const struct request *request,
                       struct source_warnings *warnings, struct source_cache *sources,
                       const char *file, uint32_t image);

/* Sums up the files that were not named, and frees the warnings. */
void finish_source_warnings(struct output *out, const struct request *request,
                            struct source_warnings *warnings);

/* Says which images these rows lack lines for, and what to do about it. */
void print_missing_lines(struct output *out, const struct request *request,
                         const struct ranked_lines *lines);
