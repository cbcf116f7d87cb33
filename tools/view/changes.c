#include "view/changes.h"
#include "profile/analysis/diff.h"
#include "view/legend.h"
#include "view/measures.h"
#include <stdio.h>

static struct number_text signed_text(int sign, struct number_text size)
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

static void add_time_columns(struct table *table, const struct profile *profile, size_t event,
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

static void cells_time(struct table *table, const struct event *event, struct change change)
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

static void add_count_columns(struct table *table, const char *group, bool in_full)
{
    table_add_column(table, (struct column){in_full ? "base" : NULL, .key = "base", .group = group,
                                            .detail = DETAIL_DERIVED});
    table_add_column(table, (struct column){in_full ? "now" : NULL, .key = "now", .group = group});
    table_add_column(table, (struct column){"change", .key = "change", .group = group,
                                            .detail = in_full ? DETAIL_NONE : DETAIL_COUNT});
}

static void cells_count(struct table *table, bool known, uint64_t before, uint64_t now)
{
    cell_known_count(table, before, known);
    cell_known_count(table, now, known);
    if (known)
        cell_count_change(table, before, now);
    else
        cell_unknown(table);
}

static void print_row(struct table *table, const struct request *request, uint32_t id)
{
    static const struct function absent;
    const struct profile *profile = request->profile;
    const struct function *now = &profile->functions.items[id];
    const struct function *before =
        now->base == NO_ID ? &absent : &profile->base->functions.items[now->base];
    for (size_t event = 0; event < profile->events.count; event++) {
        cells_time(table, &profile->events.items[event], diff_self(profile, id, event));
        cells_time(table, &profile->events.items[event], diff_total(profile, id, event));
    }
    cells_count(table, diff_calls(profile, id).known, before->calls, now->calls);
    cells_count(table, diff_call_seqs(profile, id).known, before->call_seqs, now->call_seqs);
    table->tone = TONE_WARM;
    cell_text(table, now->vanished ? "vanished" : now->base == NO_ID ? "new" : "");
    cells_function(table, request, id);
    table_end_row(table);
}

static void put_growth(struct output *out, double before, double now)
{
    int sign = COMPARE(now, before);
    if (!sign)
        put_string(out, ", unchanged");
    else if (before > 0)
        put_format(out, ", %s%%",
                   signed_text(sign, fixed_text(sign * (now - before) / before * 100, 2)).text);
}

static void print_overall(struct output *out, const struct profile *profile)
{
    const struct summary *now = &profile->summary, *before = &profile->base->summary;
    if (now->calls_known && before->calls_known) {
        put_format(out, "calls: %s -> %s", count_text(before->calls).text,
                   count_text(now->calls).text);
        put_growth(out, (double)before->calls, (double)now->calls);
        put_char(out, '\n');
    }
    for (size_t i = 0; i < profile->events.count; i++) {
        const struct event *event = &profile->events.items[i];
        struct change change = diff_event(profile, i);
        if (!change.known)
            continue;
        put_format(out, "%s: %s -> %s", event->name, event_text(event, change.before).text,
                   event_text(event, change.now).text);
        put_growth(out, change.before, change.now);
        put_string(out,
                   change.significant || change.delta == 0 ? "\n" : ", within sampling error\n");
    }
    put_char(out, '\n');
}

void print_changes(struct output *out, const struct request *request)
{
    const struct profile *profile = request->profile;
    const struct selection *selection = request->selection;
    print_heading(out, &request->style, "Changes from the base");
    if (!request->style.csv)
        print_overall(out, profile);
    struct table table = table_start(out, &request->style);
    for (size_t event = 0; event < profile->events.count; event++) {
        add_time_columns(&table, profile, event, "self",
                         event_was_seen(&profile->events.items[event]) ||
                             diff_event(profile, event).before > 0);
        add_time_columns(&table, profile, event, "total", false);
    }
    add_count_columns(&table, "calls", true);
    add_count_columns(&table, "call_seqs", false);
    table_add_column(&table, (struct column){"", .key = "status", .left = true});
    add_function_columns(&table);
    while (table_next_pass(&table))
        for (size_t i = 0; i < selection->functions.count; i++)
            print_row(&table, request, selection->functions.items[i]);
    print_rows_left_out(out, request);
    print_legend(out, &request->style,
                 "Changes in calls and call_seqs are exact. A change marked ~ is within twice its "
                 "sampling error (±), and may be noise.");
}
