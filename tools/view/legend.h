/* legend.h: the words beneath a table of functions. */
#pragma once
#include "view/request.h"

/* Nothing if `hidden` is 0. */
void print_more_not_shown(struct output *out, const struct style *style, size_t hidden);

/* Says so if the filters left no rows, or --top cut some. */
void print_rows_left_out(struct output *out, const struct request *request);

/* One entry of a legend: a column's name and what it means. Nothing under -b or in CSV. */
/* The blank line before a list of terms. */
void start_terms(struct output *out, const struct style *style);
void print_term(struct output *out, const struct style *style, const char *term, const char *text);

/* The entries for those of self, total, the error, calls and call_seqs that the profile has. */
void print_common_terms(struct output *out, const struct request *request);
