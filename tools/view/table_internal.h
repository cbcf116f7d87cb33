/* table_internal.h: shared by table.c, table_headings.c and table_fit.c. */
#pragma once
#include "view/table.h"

/* Spaces are owed rather than written, so that no line ends in them. */
void table_pay_spaces(struct table *table);
void table_end_line(struct table *table);

/* Of the table and of the columns that are shown, from what the first pass measured. */
void table_settle_widths(struct table *table);

void table_print_headings(struct table *table);
