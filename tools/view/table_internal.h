/* table_internal.h: shared by table.c and table_headings.c. */
#pragma once
#include "view/table.h"

/* Spaces are owed rather than written, so that no line ends in them. */
void table_pay_spaces(struct table *table);
void table_end_line(struct table *table);
