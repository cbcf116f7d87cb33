#include "profile/source/lines.h"

#include "profile/source/line_owner.h"
#include "profile/source/line_rows.h"

static void add_samples(struct line_rows *rows)
{
    const struct profile *profile = rows->costs->profile;
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct sample *sample = &profile->samples.items[i];
        const uint32_t row =
            line_row_at(rows, profile->frames.items[sample->frame].function, sample->location);
        struct amount *self = line_rows_amounts(rows, &rows->costs->rows.items[row].self);
        amount_add(&self[sample->event], sample->amount);
    }
}

static void add_calls(struct line_rows *rows)
{
    const struct profile *profile = rows->costs->profile;
    for (size_t i = 0; i < profile->sites.count; i++) {
        const struct site *site = &profile->sites.items[i];
        const uint32_t caller = profile->arcs.items[site->arc].caller;
        if (caller == NO_ID || !site->calls)
            continue;
        const uint32_t row = line_row_of_call(rows, caller, site->location);
        rows->costs->rows.items[row].calls += site->calls;
        rows->costs->rows.items[row].has_calls = true;
    }
}

static int compare_places(const void *left, const void *right)
{
    const struct line_cost *a = left, *b = right;
    int order = COMPARE(a->function, b->function);
    order = order ? order : compare_texts(a->file, b->file);
    order = order ? order : COMPARE(a->line, b->line);
    return order ? order : compare_texts(b->inlined_from, a->inlined_from);
}

void line_costs_make(struct line_costs *costs, const struct profile *profile,
                     enum line_attribution attribution)
{
    *costs = (struct line_costs){.profile = profile};
    array_reserve(&costs->amounts, PROFILE_EVENTS_MAX);
    for (size_t i = 0; i < profile->events.count; i++) /* The row of zeros. */
        array_push(&costs->amounts, (struct amount){0});
    struct line_rows rows = {costs, attribution, .demangles = profile_demangles(profile)};
    add_samples(&rows);
    add_calls(&rows);
    add_waiting(&rows);
    add_executions(&rows);
    map_free(&rows.by_place);
    map_free(&rows.by_location);
    map_free(&rows.texts);
    map_free(&rows.symbol_names);

    array_sort(&costs->rows, compare_places);
    costs->first_row = allocate(profile->functions.count + 1, sizeof *costs->first_row);
    for (size_t i = 0; i < costs->rows.count; i++)
        costs->first_row[costs->rows.items[i].function + 1]++;
    for (size_t i = 0; i < profile->functions.count; i++)
        costs->first_row[i + 1] += costs->first_row[i];
}

void line_costs_free(struct line_costs *costs)
{
    array_free(&costs->rows);
    array_free(&costs->amounts);
    free(costs->first_row);
    string_pool_free(&costs->names);
}

struct ranked_row {
    const struct line_cost *row;
    const struct amount *amounts;
    size_t events;
};

static int compare_ranks(const void *left, const void *right)
{
    const struct ranked_row *a = left, *b = right;
    for (size_t i = 0; i < a->events; i++)
        if (a->amounts[i].value != b->amounts[i].value)
            return COMPARE((int64_t)b->amounts[i].value, (int64_t)a->amounts[i].value);
    const int order = COMPARE(b->row->executions, a->row->executions);
    return order ? order : COMPARE(a->row, b->row);
}

static bool is_ranked(const struct line_cost *row, enum line_order order)
{
    if (order == LINES_BY_WAITING)
        return row->waiting.row != 0;
    return row->self.row || (order != LINES_BY_SELF && row->executions) ||
           (order == LINES_BY_ANY && row->waiting.row);
}

struct ranked_lines rank_lines(const struct line_costs *costs, enum line_order order,
                               const bool *function_matches, size_t top)
{
    ARRAY(struct ranked_row) candidates = {0};
    for (size_t i = 0; i < costs->rows.count; i++) {
        const struct line_cost *row = &costs->rows.items[i];
        const struct measure measure = order == LINES_BY_WAITING ? row->waiting : row->self;
        if (function_matches[row->function] && is_ranked(row, order))
            array_push(&candidates, (struct ranked_row){row, line_amounts(costs, measure),
                                                        costs->profile->events.count});
    }
    array_sort(&candidates, compare_ranks);
    struct ranked_lines ranked = {0};
    for (size_t i = 0; i < candidates.count && (!top || i < top); i++)
        array_push(&ranked.rows, candidates.items[i].row);
    ranked.left_out = candidates.count - ranked.rows.count;
    array_free(&candidates);
    return ranked;
}
