#include "view/measures.h"

/* Below these totals, in seconds, a column is in milliseconds, and has a decimal. */
static const double milliseconds_below = 100, decimal_below = 0.1;

static double whole_of(const struct event *event)
{
    return event_value(event, event->total.value);
}

bool event_was_seen(const struct event *event)
{
    return event->exact || event->total.value != event->overhead.value;
}

const char *event_column_unit(const struct event *event)
{
    if (event->is_time)
        return whole_of(event) < milliseconds_below ? "ms" : "s";
    return strcmp(event->unit, "bytes") == 0 ? "bytes" : "count";
}

static unsigned column_decimals(const struct event *event)
{
    if (!event->is_time)
        return 0;
    double whole = whole_of(event);
    if (whole >= milliseconds_below)
        return 3;
    return whole < decimal_below || event_value(event, event->period) < 1e-3 ? 1 : 0;
}

struct number_text event_column_text(const struct event *event, double value)
{
    bool in_milliseconds = event->is_time && whole_of(event) < milliseconds_below;
    return fixed_text(in_milliseconds ? value * 1000 : value, column_decimals(event));
}

struct number_text event_text(const struct event *event, double value)
{
    if (event->is_time)
        return duration_text(value);
    return strcmp(event->unit, "bytes") == 0 ? bytes_text(value) : fixed_text(value, 0);
}

char *event_group(const struct table *table, const struct profile *profile, size_t event,
                  const char *title)
{
    if (profile->events.count == 1 && !table->style->csv)
        return copy_string(title);
    return format_string("%s %s", profile->events.items[event].name, title);
}

void add_amount_columns(struct table *table, const struct profile *profile, size_t event,
                        const char *title, unsigned parts)
{
    const struct event *shown = &profile->events.items[event];
    if (!event_was_seen(shown))
        parts = 0;
    /* Side by side, events are the headings, so that a measure costs only its digits' width. */
    bool by_event = profile->events.count > 1 && !table->style->csv;
    const char *unit = event_column_unit(shown);
    const struct column columns[] = {
        {.title = parts & SHOW_PERCENT ? "%" : NULL,
         .key = "percent",
         .detail = parts & SHOW_VALUE ? DETAIL_SHARE : DETAIL_NONE},
        {.title = parts & SHOW_SAMPLES && !shown->exact ? "samples" : NULL,
         .key = "samples",
         .detail = DETAIL_DERIVED},
        {.title = !(parts & SHOW_VALUE) ? NULL
                  : by_event            ? title
                                        : unit,
         .key = ""},
        {.title = parts & SHOW_ERROR ? "" : NULL,
         .key = "error",
         .tight = true,
         .left = true,
         .detail = DETAIL_ERROR},
    };
    char *group = !by_event        ? event_group(table, profile, event, title)
                  : shown->is_time ? format_string("%s (%s)", shown->name, unit)
                                   : copy_string(shown->name);
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        struct column column = columns[i];
        column.group = group;
        column.event = event + 1;
        table_add_column(table, column);
    }
    free(group);
}

void cell_error(struct table *table, const struct event *event, double error)
{
    static const char sign[] = "±";
    struct number_text shown = {0};
    if (error > 0) {
        struct number_text digits = event_column_text(event, error);
        memcpy(shown.text, sign, sizeof sign - 1);
        memcpy(shown.text + sizeof sign - 1, digits.text, sizeof shown.text - sizeof sign);
    }
    table->tone = TONE_FAINT;
    cell_number(table, error, shown);
}

/* Nearly every row of a large table, so its text is not worked out again for each. */
static void cells_nothing(struct table *table, const struct event *event)
{
    static const char *const zeros[] = {"0", "0.0", "0.00", "0.000"};
    table->tone = TONE_FAINT;
    cell_text(table, "0.0%");
    cell_text(table, event->exact ? "" : "0");
    table->tone = TONE_FAINT;
    cell_text(table, zeros[column_decimals(event)]);
    cell_blank(table);
}

void cells_amount(struct table *table, const struct event *event, const struct amount *amount)
{
    if (!table_wants_cells(table, AMOUNT_COLUMNS)) {
        table_skip_to(table, table->next_column + AMOUNT_COLUMNS);
        return;
    }
    if (!amount) {
        cell_unknown(table);
        cell_unknown(table);
        cell_unknown(table);
        cell_blank(table);
        return;
    }
    if (!amount->value && !amount->hits && !table->style->csv) {
        cells_nothing(table, event);
        return;
    }
    double value = event_value(event, amount->value);
    cell_percent(table, event_percent(event, amount->value), 100);
    if (event->exact)
        cell_blank(table);
    else
        cell_count(table, amount->hits);
    table->tone = amount->value ? TONE_PLAIN : TONE_FAINT;
    if (event->exact && value >= 0)
        cell_count(table, amount->value);
    else
        cell_number(table, value, event_column_text(event, value));
    cell_error(table, event, amount->value ? event_error(event, *amount) : 0);
}

void add_measure_columns(struct table *table, const struct profile *profile, const char *title,
                         unsigned parts)
{
    for (size_t event = 0; event < profile->events.count; event++)
        add_amount_columns(table, profile, event, title, parts);
}

void cells_measure(struct table *table, const struct profile *profile, struct measure measure,
                   bool known)
{
    for (size_t event = 0; event < profile->events.count; event++) {
        struct amount amount = profile_amount(profile, measure, event);
        cells_amount(table, &profile->events.items[event], known ? &amount : NULL);
    }
}

void cells_measure_pair(struct table *table, const struct profile *profile, struct measure first,
                        bool first_known, struct measure second, bool second_known)
{
    for (size_t event = 0; event < profile->events.count; event++) {
        struct amount one = profile_amount(profile, first, event);
        struct amount other = profile_amount(profile, second, event);
        cells_amount(table, &profile->events.items[event], first_known ? &one : NULL);
        cells_amount(table, &profile->events.items[event], second_known ? &other : NULL);
    }
}

void cell_known_count(struct table *table, uint64_t count, bool known)
{
    if (known)
        cell_count(table, count);
    else
        cell_unknown(table);
}

void cell_bounded_count(struct table *table, uint64_t count, bool is_lower_bound)
{
    if (!is_lower_bound || table->style->csv) {
        cell_count(table, count);
        return;
    }
    char *text = format_string("≥%s", count_text(count).text);
    cell_text(table, text);
    free(text);
}

void cell_calls(struct table *table, const struct function *function)
{
    if (function->calls_known)
        cell_bounded_count(table, function->calls, function->calls_inexact);
    else
        cell_unknown(table);
}

bool has_lower_bounds(const struct profile *profile)
{
    return profile->summary.inexact_functions ||
           (profile->base && profile->base->summary.inexact_functions);
}

void add_calls_exact_column(struct table *table, const struct profile *profile)
{
    table_add_column(table,
                     (struct column){.key = has_lower_bounds(profile) ? "calls_exact" : NULL});
}

void cell_calls_exact(struct table *table, bool known, bool is_lower_bound)
{
    cell_text(table, !known ? NULL : is_lower_bound ? "false" : "true");
}

void add_function_columns(struct table *table)
{
    table_add_column(table, (struct column){.title = "function", .key = "name", .left = true});
    table_add_column(table, (struct column){.key = "file"});
    table_add_column(table, (struct column){.key = "line"});
    table_add_column(table, (struct column){.key = "image"});
}

void cells_function(struct table *table, const struct request *request, uint32_t function)
{
    const struct profile *profile = request->profile;
    const struct function *shown = &profile->functions.items[function];
    cell_text(table, table->style->csv ? shown->name : request->labels[function]);
    cell_text(table, shown->file);
    cell_known_count(table, shown->line, shown->line != 0);
    cell_text(table, shown->image == NO_ID ? NULL : profile->images.items[shown->image].path);
}
