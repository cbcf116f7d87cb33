/* table.h: rows and columns, as aligned text or as CSV.
 *
 * A table stores no rows, so a million cost no memory. They are given once for each pass:
 *
 *     struct table table = table_start(out, &request->style);
 *     table_add_column(&table, (struct column){.title = "calls", .key = "calls"});
 *     table_add_column(&table, (struct column){.title = "name", .key = "name", .left = true});
 *     while (table_next_pass(&table))
 *         for (each row) {
 *             cell_count(&table, calls);
 *             cell_text(&table, name);
 *             table_end_row(&table);
 *         }
 *
 * Text leaves out a column that has only blank and unknown cells. CSV has raw numbers. To fit a
 * terminal, text may leave out details too, or take more passes: see table_fit.c. */
#pragma once
#include "base/memory.h"
#include "base/number_text.h"
#include "base/output.h"
#include "base/string_pool.h"
#include <stdbool.h>

enum { PAGE_WIDTH = 100 };

struct style {
    bool csv;
    bool color;
    bool brief;   /* No legends. */
    size_t width; /* The terminal's; 0 for no limit. */
};

/* Where paragraphs wrap. */
static inline size_t page_width(const struct style *style)
{
    return style->width && style->width < PAGE_WIDTH ? style->width : PAGE_WIDTH;
}

enum tone { TONE_PLAIN, TONE_STRONG, TONE_FAINT, TONE_HOT, TONE_WARM, TONE_GOOD, TONE_NAME };

/* What a narrow terminal can do without, in the order that it goes. */
enum column_detail {
    DETAIL_NONE,
    DETAIL_DERIVED, /* Follows from the others: samples, time per call. */
    DETAIL_SHARE,   /* A percentage, unless it is the first event's. */
    DETAIL_ERROR,
    DETAIL_COUNT, /* call_seqs. */
};

struct column {
    const char *title; /* NULL for a column that only CSV has. */
    const char *key;   /* The CSV heading; NULL for a column that only text has. */
    const char *group; /* A heading over the neighbours that share it, and the key's prefix. */
    size_t event;      /* The event whose figure it is, from 1; 0 for none. */
    enum column_detail detail;
    bool left;  /* Aligned as words are. */
    bool tight; /* One space from the column before, not two. */
    /* The rest is the table's own. */
    bool filled, shown;
    size_t widest_cell, width, gap;
};

enum table_pass { TABLE_UNSTARTED, TABLE_MEASURING, TABLE_PRINTING };

struct table {
    struct output *out;
    const struct style *style;
    enum tone row_tone; /* For this row's cells; table_end_row resets it. */
    enum tone tone;     /* For the next cell alone. */
    size_t indent;      /* Spaces before the next cell alone, in text. */
    ARRAY(struct column) columns;
    struct string_pool headings;
    enum table_pass pass;
    size_t next_column, fields, owed_spaces, width;
    size_t events_printed, left_out;
    bool has_more_events;
};

struct table table_start(struct output *out, const struct style *style);

/* Copies its strings. */
void table_add_column(struct table *table, struct column column);

/* Prints the headings before a pass that prints. After the last, frees the table and returns false.
 */
bool table_next_pass(struct table *table);

/* Cells not given are blank. */
void table_end_row(struct table *table);
void table_skip_to(struct table *table, size_t column);

/* Whether any of the next cells will be used, and so is worth formatting. */
bool table_wants_cells(const struct table *table, size_t count);

/* The text that ends a row is measured only to fit a terminal. */
static inline bool table_wants_last_cell(const struct table *table)
{
    return table->pass == TABLE_PRINTING || table->style->width;
}

/* Between rows, in text alone: a line of dashes, and a line of any text, which is escaped. */
void table_rule(struct table *table);
void table_line(struct table *table, enum tone tone, const char *text);

void cell_blank(struct table *table);
void cell_unknown(struct table *table);                /* "-", or an empty field. */
void cell_text(struct table *table, const char *text); /* Escaped. NULL is unknown. */
void cell_count(struct table *table, uint64_t count);
void cell_id(struct table *table, uint64_t id); /* Digits with no commas. 0 is unknown. */
void cell_number(struct table *table, double raw, struct number_text shown);
void cell_percent(struct table *table, double part, double whole); /* Coloured by its size. */

/* Escaped, and coloured if the style allows. */
void put_toned(struct output *out, const struct style *style, enum tone tone, const char *text);

/* Escaped, and broken at spaces. `indent` columns of the first line have been written. */
void put_wrapped(struct output *out, const struct style *style, const char *text, size_t indent);

/* Text around tables. None of these writes anything in CSV, and all escape their text. */
void print_heading(struct output *out, const struct style *style, const char *text);
void print_paragraph(struct output *out, const struct style *style, const char *text); /* Wraps. */
void print_legend(struct output *out, const struct style *style, const char *text); /* Unless -b. */
