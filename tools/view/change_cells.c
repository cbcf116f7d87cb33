#include "view/change_cells.h"

#include "view/measures.h"

#include <stdio.h>

struct number_text signed_text(int sign, struct number_text size)
{
    struct number_text text = {0};
    (void)snprintf(text.text, sizeof text.text, "%s%.29s",
                   sign > 0   ? "+"
                   : sign < 0 ? "-"
                              : "",
                   size.text);
    return text;
}

static enum tone tone_of(int sign)
{
    return sign > 0 ? TONE_HOT : sign < 0 ? TONE_GOOD : TONE_FAINT;
}

void cell_count_change(struct table *table, uint64_t before, uint64_t now)
{
    int sign = COMPARE(now, before);
    uint64_t size = sign > 0 ? now - before : before - now;
    table->tone = tone_of(sign);
    cell_number(table, sign * (double)size, signed_text(sign, count_text(size)));
}

void add_time_change_columns(struct table *table, const struct profile *profile, size_t event,
                             const char *title, bool in_text)
{
    char *group = event_group(table, profile, event, title);
    char *now = format_string("now %s", event_column_unit(&profile->events.items[event]));
    const struct column columns[] = {
        {profile->events.count == 1 ? "base" : NULL, .key = "base", .detail = DETAIL_DERIVED},
        {now, .key = "now"},
        {"change", .key = "change"},
        {"", .key = "error", .left = true, .tight = true, .detail = DETAIL_ERROR},
        {"", .key = "within_error", .tight = true},
    };
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        struct column column = columns[i];
        column.group = group;
        column.event = event + 1;
        column.title = in_text ? column.title : NULL;
        table_add_column(table, column);
    }
    free(now);
    free(group);
}

void cells_time_change(struct table *table, const struct event *event, struct change change)
{
    if (!change.known) {
        cell_unknown(table);
        cell_unknown(table);
        cell_unknown(table);
        cell_blank(table);
        cell_blank(table);
        return;
    }
    int sign = COMPARE(change.delta, 0);
    cell_number(table, change.before, event_column_text(event, change.before));
    cell_number(table, change.now, event_column_text(event, change.now));
    table->tone = tone_of(change.significant ? sign : 0);
    cell_number(table, change.delta,
                signed_text(sign, event_column_text(event, sign * change.delta)));
    cell_error(table, event, change.error);
    if (table->style->csv)
        cell_count(table, !change.significant);
    else
        cell_text(table, sign && !change.significant ? "~" : "");
}

void add_count_change_columns(struct table *table, const char *group, bool in_full)
{
    table_add_column(table, (struct column){in_full ? "base" : NULL, .key = "base", .group = group,
                                            .detail = DETAIL_DERIVED});
    table_add_column(table, (struct column){in_full ? "now" : NULL, .key = "now", .group = group});
    table_add_column(table, (struct column){"change", .key = "change", .group = group,
                                            .detail = in_full ? DETAIL_NONE : DETAIL_COUNT});
}

void cells_count_change(struct table *table, bool known, struct count_pair counts)
{
    if (!known) {
        cell_unknown(table);
        cell_unknown(table);
        cell_unknown(table);
        return;
    }
    cell_bounded_count(table, counts.before, counts.before_is_bound);
    cell_bounded_count(table, counts.now, counts.now_is_bound);
    cell_count_change(table, counts.before, counts.now);
}
