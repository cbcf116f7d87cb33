/* measures.h: the columns that show a measure, a group of them for each event. */
#pragma once
#include "view/request.h"

enum { AMOUNT_COLUMNS = 4 };

/* Which columns text shows. CSV always has the value, error, percent and samples. */
enum measure_parts {
    SHOW_PERCENT = 1 << 0,
    SHOW_SAMPLES = 1 << 1,
    SHOW_VALUE = 1 << 2,
    SHOW_ERROR = 1 << 3,
    SHOW_USUAL = SHOW_PERCENT | SHOW_VALUE | SHOW_ERROR,
};

/* Otherwise text has no columns for it: zeros would look like a measurement. */
bool event_was_seen(const struct event *event);

/* `title` is "self", "total"... The event is named too if there are several. */
void add_amount_columns(struct table *table, const struct profile *profile, size_t event,
                        const char *title, unsigned parts);

/* Fills those columns. NULL is unknown. */
void cells_amount(struct table *table, const struct event *event, const struct amount *amount);

/* The same for each event in turn. */
void add_measure_columns(struct table *table, const struct profile *profile, const char *title,
                         unsigned parts);
void cells_measure(struct table *table, const struct profile *profile, struct measure measure,
                   bool known);

/* Two measures for each event in turn. */
void cells_measure_pair(struct table *table, const struct profile *profile, struct measure first,
                        bool first_known, struct measure second, bool second_known);

/* A value in the event's unit: "1.23 s", "4.00 KiB" or "1,234". */
struct number_text event_text(const struct event *event, double value);

/* A column's values share one unit, so that they compare at a glance: its name, and a value. */
const char *event_column_unit(const struct event *event);
struct number_text event_column_text(const struct event *event, double value);

/* The error beside such a value; blank for an exact event. */
void cell_error(struct table *table, const struct event *event, double error);

/* "self", or "cpu self" where that is needed to tell events apart. A new string. */
char *event_group(const struct table *table, const struct profile *profile, size_t event,
                  const char *title);

void cell_known_count(struct table *table, uint64_t count, bool known);

/* In text, a lower bound has ≥ before it. */
void cell_bounded_count(struct table *table, uint64_t count, bool is_lower_bound);
void cell_calls(struct table *table, const struct function *function);

/* CSV says so in a last column, which it has only if the profile or its base has lower bounds. */
bool has_lower_bounds(const struct profile *profile);
void add_calls_exact_column(struct table *table, const struct profile *profile);
void cell_calls_exact(struct table *table, bool known, bool is_lower_bound);

/* A function's label; in CSV its whole name, file, line and image. */
void add_function_columns(struct table *table);
void cells_function(struct table *table, const struct request *request, uint32_t function);
