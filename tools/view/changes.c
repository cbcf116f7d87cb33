#include "view/changes.h"
#include "view/change_cells.h"
#include "view/legend.h"
#include "view/measures.h"

static void print_row(struct table *table, const struct request *request, uint32_t id)
{
    static const struct function absent;
    const struct profile *profile = request->profile;
    const struct function *now = &profile->functions.items[id];
    const struct function *before =
        now->base == NO_ID ? &absent : &profile->base->functions.items[now->base];
    for (size_t event = 0; event < profile->events.count; event++) {
        cells_time_change(table, &profile->events.items[event], diff_self(profile, id, event));
        cells_time_change(table, &profile->events.items[event], diff_total(profile, id, event));
    }
    cells_count_change(
        table, diff_calls(profile, id).known,
        (struct count_pair){before->calls, now->calls, before->calls_inexact, now->calls_inexact});
    cells_count_change(table, diff_call_seqs(profile, id).known,
                       (struct count_pair){before->call_seqs, .now = now->call_seqs});
    table->tone = TONE_WARM;
    cell_text(table, now->vanished ? "vanished" : now->base == NO_ID ? "new" : "");
    cells_function(table, request, id);
    cell_calls_exact(table, diff_calls(profile, id).known,
                     now->calls_inexact || before->calls_inexact);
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
        add_time_change_columns(&table, profile, event, "self",
                                event_was_seen(&profile->events.items[event]) ||
                                    diff_event(profile, event).before > 0);
        add_time_change_columns(&table, profile, event, "total", false);
    }
    add_count_change_columns(&table, "calls", true);
    add_count_change_columns(&table, "call_seqs", false);
    table_add_column(&table, (struct column){"", .key = "status", .left = true});
    add_function_columns(&table);
    add_calls_exact_column(&table, profile);
    while (table_next_pass(&table))
        for (size_t i = 0; i < selection->functions.count; i++)
            print_row(&table, request, selection->functions.items[i]);
    print_rows_left_out(out, request);
    print_legend(out, &request->style,
                 "Changes in calls and call_seqs are exact. A change marked ~ is within twice its "
                 "sampling error (±), and may be noise.");
    if (has_lower_bounds(profile))
        print_legend(out, &request->style,
                     "But calls marked ≥ are lower bounds: their change is only that of the calls "
                     "that could be counted.");
}
