/* change_cells.h: the columns that show a change from the base. */
#pragma once
#include "profile/analysis/diff.h"
#include "view/table.h"

struct number_text signed_text(int sign, struct number_text size);

/* An exact difference, with its sign. */
void cell_count_change(struct table *table, uint64_t before, uint64_t now);

/* An event's base, now, change and error. */
void add_time_change_columns(struct table *table, const struct profile *profile, size_t event,
                             const char *title, bool in_text);
void cells_time_change(struct table *table, const struct event *event, struct change change);

struct count_pair {
    uint64_t before, now;
    bool before_is_bound, now_is_bound; /* Only a lower bound. */
};

/* A count's base, now and change. Unless `in_full`, text has only the change. */
void add_count_change_columns(struct table *table, const char *group, bool in_full);
void cells_count_change(struct table *table, bool known, struct count_pair counts);
