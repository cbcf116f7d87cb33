#include "view/table.h"
#include "base/escape.h"
#include "view/table_internal.h"
#include <inttypes.h>
#include <stdio.h>

static const char *const tone_codes[] = {
    [TONE_STRONG] = "\033[1m", [TONE_FAINT] = "\033[2m", [TONE_HOT] = "\033[31m",
    [TONE_WARM] = "\033[33m",  [TONE_GOOD] = "\033[32m", [TONE_NAME] = "\033[36m",
};

void put_toned(struct output *out, const struct style *style, enum tone tone, const char *text)
{
    bool colored = style->color && tone != TONE_PLAIN;
    if (colored)
        put_string(out, tone_codes[tone]);
    put_escaped(out, text);
    if (colored)
        put_string(out, "\033[0m");
}

struct table table_start(struct output *out, const struct style *style)
{
    return (struct table){.out = out, .style = style};
}

void table_add_column(struct table *table, struct column column)
{
    column.title = string_intern(&table->headings, column.title);
    column.key = string_intern(&table->headings, column.key);
    column.group = string_intern(&table->headings, column.group);
    array_push(&table->columns, column);
}

void table_pay_spaces(struct table *table)
{
    put_repeated(table->out, ' ', table->owed_spaces);
    table->owed_spaces = 0;
}

void table_end_line(struct table *table)
{
    put_string(table->out, table->style->csv ? "\r\n" : "\n");
    table->owed_spaces = table->fields = 0;
}

static bool is_wanted(const struct table *table, const struct column *column)
{
    if (table->style->csv)
        return column->key != NULL;
    return table->pass == TABLE_MEASURING ? column->title != NULL : column->shown;
}

/* The column of the next cell, if this pass wants that cell. */
static struct column *take_column(struct table *table)
{
    struct column *column = &table->columns.items[table->next_column++];
    if (!is_wanted(table, column))
        return NULL;
    if (table->style->csv && table->fields++)
        put_char(table->out, ',');
    return column;
}

static void end_cell(struct table *table)
{
    table->tone = TONE_PLAIN;
    table->indent = 0;
}

static void place_text(struct table *table, struct column *column, const char *text, size_t width)
{
    width += table->indent;
    if (table->pass == TABLE_MEASURING) {
        column->filled = column->filled || *text;
        column->widest_cell = width > column->widest_cell ? width : column->widest_cell;
        return;
    }
    size_t padding = column->width > width ? column->width - width : 0;
    table->owed_spaces += column->gap + table->indent + (column->left ? 0 : padding);
    if (*text) {
        table_pay_spaces(table);
        put_toned(table->out, table->style, table->tone ? table->tone : table->row_tone, text);
    }
    table->owed_spaces += column->left ? padding : 0;
}

void cell_blank(struct table *table)
{
    struct column *column = take_column(table);
    if (column && !table->style->csv && table->pass == TABLE_PRINTING)
        table->owed_spaces += column->gap + column->width;
    end_cell(table);
}

void cell_unknown(struct table *table)
{
    struct column *column = take_column(table);
    table->tone = TONE_FAINT;
    if (column && !table->style->csv && table->pass == TABLE_PRINTING)
        place_text(table, column, "-", 1);
    end_cell(table);
}

void cell_text(struct table *table, const char *text)
{
    if (!text) {
        cell_unknown(table);
        return;
    }
    struct column *column = take_column(table);
    if (column && table->style->csv)
        put_csv_field(table->out, text);
    else if (column)
        place_text(table, column, text, escaped_width(text));
    end_cell(table);
}

void cell_count(struct table *table, uint64_t count)
{
    struct column *column = take_column(table);
    if (column && table->style->csv) {
        put_uint(table->out, count);
    } else if (column) {
        struct number_text shown = count_text(count);
        place_text(table, column, shown.text, shown.length);
    }
    end_cell(table);
}

void cell_id(struct table *table, uint64_t id)
{
    struct number_text digits;
    (void)snprintf(digits.text, sizeof digits.text, "%" PRIu64, id);
    cell_text(table, id ? digits.text : NULL);
}

void cell_number(struct table *table, double raw, struct number_text shown)
{
    struct column *column = take_column(table);
    if (column && table->style->csv)
        put_double(table->out, raw);
    else if (column)
        place_text(table, column, shown.text, escaped_width(shown.text));
    end_cell(table);
}

void cell_percent(struct table *table, double part, double whole)
{
    static const double hot = 0.10, warm = 0.02;
    double share = whole > 0 ? part / whole : 0;
    table->tone = share >= hot    ? TONE_HOT
                  : share >= warm ? TONE_WARM
                  : share > 0     ? TONE_PLAIN
                                  : TONE_FAINT;
    cell_number(table, share * 100, percent_text(share));
}

void table_skip_to(struct table *table, size_t column)
{
    if (table->style->csv) {
        while (table->next_column < column)
            cell_blank(table);
        return;
    }
    for (; table->next_column < column; table->next_column++) {
        const struct column *skipped = &table->columns.items[table->next_column];
        if (table->pass == TABLE_PRINTING && skipped->shown)
            table->owed_spaces += skipped->gap + skipped->width;
    }
}

bool table_wants_cells(const struct table *table, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_wanted(table, &table->columns.items[table->next_column + i]))
            return true;
    return false;
}

void table_end_row(struct table *table)
{
    table_skip_to(table, table->columns.count);
    if (table->pass == TABLE_PRINTING)
        table_end_line(table);
    table->next_column = 0;
    table->row_tone = TONE_PLAIN;
}

void table_line(struct table *table, enum tone tone, const char *text)
{
    if (table->pass != TABLE_PRINTING || table->style->csv)
        return;
    put_toned(table->out, table->style, tone, text);
    table_end_line(table);
}

void table_rule(struct table *table)
{
    char dashes[PAGE_WIDTH + 1] = {0};
    const size_t limit = page_width(table->style);
    memset(dashes, '-', table->width < limit ? table->width : limit);
    table_line(table, TONE_FAINT, dashes);
}
