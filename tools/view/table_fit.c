/* table_fit.c: walks a table's passes, and chooses the columns for each so that it fits the
 * terminal.
 *
 * Columns that only add detail go first. If several events still do not fit side by side, the table
 * is printed again for those left over, so that no event is lost. */
#include "view/table_internal.h"

/* The columns to show: those of some events, less the first kinds of detail. */
struct layout {
    size_t first_event, last_event;
    bool is_first_part;
    enum column_detail left_out; /* This kind and those before it. */
};

/* Of the columns that belong to no event, the details are not repeated. */
static bool is_in_part(const struct column *column, struct layout layout)
{
    if (column->event)
        return column->event >= layout.first_event && column->event <= layout.last_event;
    return !column->detail || layout.is_first_part;
}

static bool is_left_out(const struct column *column, struct layout layout)
{
    const bool is_main_share =
        column->detail == DETAIL_SHARE && column->event == layout.first_event;
    return column->detail && column->detail <= layout.left_out && !is_main_share;
}

/* Shows those columns, and says whether they fit. */
static bool try_layout(struct table *table, struct layout layout)
{
    size_t text_width = 0;
    for (size_t i = 0; i < table->columns.count; i++) {
        struct column *column = &table->columns.items[i];
        column->shown =
            column->filled && is_in_part(column, layout) && !is_left_out(column, layout);
        if (column->shown)
            text_width = column->left ? column->widest_cell : 0;
    }
    table_settle_widths(table);
    /* The name or source line that ends a row is never cut. A very long one may wrap instead. */
    const size_t limit = table->style->width, text_room = limit / 2;
    return !limit || table->width - (text_width > text_room ? text_width - text_room : 0) <= limit;
}

/* Leaves out one kind of detail after another, up to `most`. */
static bool shed_details(struct table *table, struct layout *layout, enum column_detail most)
{
    for (layout->left_out = DETAIL_NONE; !try_layout(table, *layout); layout->left_out++)
        if (layout->left_out == most)
            return false;
    return true;
}

static size_t last_filled_event(const struct table *table)
{
    size_t last = 0;
    for (size_t i = 0; i < table->columns.count; i++)
        if (table->columns.items[i].filled && table->columns.items[i].event > last)
            last = table->columns.items[i].event;
    return last;
}

static size_t next_filled_event(const struct table *table)
{
    for (size_t i = 0; i < table->columns.count; i++)
        if (table->columns.items[i].filled && table->columns.items[i].event > table->events_printed)
            return table->columns.items[i].event;
    return 1;
}

static void choose_columns(struct table *table)
{
    const size_t events = last_filled_event(table);
    struct layout layout = {next_filled_event(table), events, !table->events_printed, DETAIL_NONE};
    if (!shed_details(table, &layout, DETAIL_SHARE)) {
        layout.left_out = DETAIL_DERIVED;
        while (layout.last_event > layout.first_event && !try_layout(table, layout))
            layout.last_event--;
        shed_details(table, &layout, DETAIL_COUNT);
    }
    table->events_printed = layout.last_event;
    table->has_more_events = layout.last_event < events;
    for (size_t i = 0; i < table->columns.count; i++) {
        const struct column *column = &table->columns.items[i];
        table->left_out += column->filled && is_in_part(column, layout) && !column->shown;
    }
}

static void finish(struct table *table)
{
    if (table->left_out)
        put_format(table->out, "(%zu %s left out to fit; COLUMNS=0 shows all)\n", table->left_out,
                   table->left_out == 1 ? "column" : "columns");
    array_free(&table->columns);
    string_pool_free(&table->headings);
}

bool table_next_pass(struct table *table)
{
    if (table->pass == TABLE_PRINTING && !table->has_more_events) {
        finish(table);
        return false;
    }
    if (table->pass == TABLE_UNSTARTED && !table->style->csv) {
        table->pass = TABLE_MEASURING;
        return true;
    }
    if (table->has_more_events)
        table_end_line(table);
    table->pass = TABLE_PRINTING;
    if (!table->style->csv)
        choose_columns(table);
    table_print_headings(table);
    return true;
}
