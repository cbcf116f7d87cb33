/* line_rows.h: how the parts of line_costs_make find the row for some code. */
#pragma once
#include "profile/source/lines.h"

struct line_rows {
    struct line_costs *costs;
    enum line_attribution attribution;
    bool demangles;
    struct map by_place, by_location, texts, symbol_names;
};

/* The row with this one's function, file, line and inlined_from, added if need be. */
uint32_t line_row(struct line_rows *rows, struct line_cost place);

/* The row for a location, which may be NO_ID, as part of a function. */
uint32_t line_row_at(struct line_rows *rows, uint32_t function, uint32_t location);
/* The same for a call, which an inlined system header makes on behalf of the user's line. */
uint32_t line_row_of_call(struct line_rows *rows, uint32_t function, uint32_t location);

/* What people call a symbol that belongs to an object; remembered by its address. */
const char *line_rows_name(struct line_rows *rows, const char *symbol);

/* Gives the measure a row of amounts if it has none. Adding others moves them. */
struct amount *line_rows_amounts(struct line_rows *rows, struct measure *measure);

void add_waiting(struct line_rows *rows);
void add_executions(struct line_rows *rows);
