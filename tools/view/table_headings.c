/* table_headings.c: between the passes, lays the columns out and names them. */
#include "base/escape.h"
#include "view/table_internal.h"

/* The columns under one heading. */
struct span {
    struct column *first_shown; /* NULL if none is. */
    size_t width, end;
};

static struct span span_from(struct table *table, size_t start)
{
    struct column *columns = table->columns.items;
    struct span span = {.end = start};
    for (; span.end < table->columns.count && columns[span.end].group == columns[start].group;
         span.end++) {
        struct column *column = &columns[span.end];
        if (!column->shown)
            continue;
        span.width += column->width + (span.first_shown ? column->gap : 0);
        span.first_shown = span.first_shown ? span.first_shown : column;
    }
    return span;
}

void table_settle_widths(struct table *table)
{
    table->width = 0;
    const struct column *previous = NULL;
    for (size_t i = 0; i < table->columns.count; i++) {
        struct column *column = &table->columns.items[i];
        if (!column->shown)
            continue;
        size_t title = escaped_width(column->title);
        column->width = title > column->widest_cell ? title : column->widest_cell;
        column->gap = !previous ? 0 : column->tight && column->group == previous->group ? 1 : 2;
        table->width += column->gap + column->width;
        previous = column;
    }
    for (struct span span = {0}; span.end < table->columns.count;) {
        span = span_from(table, span.end);
        if (!span.first_shown || !span.first_shown->group)
            continue;
        size_t heading = escaped_width(span.first_shown->group);
        size_t missing = heading > span.width ? heading - span.width : 0;
        span.first_shown->width += missing;
        table->width += missing;
    }
}

static bool shows_group(const struct table *table)
{
    for (size_t i = 0; i < table->columns.count; i++)
        if (table->columns.items[i].shown && table->columns.items[i].group)
            return true;
    return false;
}

static void print_group(struct table *table, const char *group, size_t width)
{
    size_t spare = width - escaped_width(group);
    size_t dashes = spare >= 4 ? spare - 2 : 0;
    struct output heading = {0};
    if (dashes) {
        put_repeated(&heading, '-', dashes / 2);
        put_format(&heading, " %s ", group);
        put_repeated(&heading, '-', dashes - dashes / 2);
    } else {
        table->owed_spaces += spare;
        put_string(&heading, group);
    }
    table_pay_spaces(table);
    put_toned(table->out, table->style, TONE_STRONG, output_text(&heading));
    output_free(&heading);
}

static void print_text_headings(struct table *table)
{
    if (shows_group(table)) {
        for (struct span span = {0}; span.end < table->columns.count;) {
            span = span_from(table, span.end);
            if (!span.first_shown)
                continue;
            table->owed_spaces += span.first_shown->gap;
            if (span.first_shown->group)
                print_group(table, span.first_shown->group, span.width);
            else
                table->owed_spaces += span.width;
        }
        table_end_line(table);
    }
    if (!table->width)
        return;
    table->row_tone = TONE_STRONG;
    for (size_t i = 0; i < table->columns.count; i++)
        cell_text(table, table->columns.items[i].title);
    table_end_row(table);
}

static void print_csv_headings(struct table *table)
{
    for (size_t i = 0; i < table->columns.count; i++) {
        const struct column *column = &table->columns.items[i];
        const char *group = column->group ? column->group : "";
        const char *key = column->key ? column->key : "";
        char *heading = format_string("%s%s%s", group, *group && *key ? " " : "", key);
        for (char *space = heading; (space = strchr(space, ' '));)
            *space = '_';
        cell_text(table, heading);
        free(heading);
    }
    table_end_row(table);
}

void table_print_headings(struct table *table)
{
    if (table->style->csv)
        print_csv_headings(table);
    else
        print_text_headings(table);
}
