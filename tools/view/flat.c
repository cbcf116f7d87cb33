/* flat.c: a row per function. */
#include "view/changes.h"
#include "view/legend.h"
#include "view/measures.h"
#include "view/views.h"

static void add_columns(struct table *table, const struct profile *profile)
{
    /* With several events there is no room for everything. CSV has it all. */
    bool roomy = profile->events.count == 1;
    for (size_t event = 0; event < profile->events.count; event++) {
        add_amount_columns(table, profile, event, "self", SHOW_USUAL);
        add_amount_columns(table, profile, event, "total",
                           roomy ? SHOW_USUAL : SHOW_VALUE | SHOW_ERROR);
    }
    table_add_column(table, (struct column){.title = "calls", .key = "calls"});
    table_add_column(
        table, (struct column){.title = "call_seqs", .key = "call_seqs", .detail = DETAIL_COUNT});
    for (size_t event = 0; event < profile->events.count; event++) {
        char *group = event_group(table, profile, event, "per call");
        table_add_column(table, (struct column){roomy ? "self" : NULL, .key = "self",
                                                .group = group, .detail = DETAIL_DERIVED});
        table_add_column(table, (struct column){roomy ? "total" : NULL, .key = "total",
                                                .group = group, .detail = DETAIL_DERIVED});
        free(group);
    }
    add_function_columns(table);
    add_calls_exact_column(table, profile);
}

static void cell_per_call(struct table *table, const struct event *event, struct amount amount,
                          uint64_t calls)
{
    /* With no sample it is too small to measure, which is not zero. */
    if (!calls || !amount.value) {
        cell_blank(table);
        return;
    }
    double each = event_value(event, amount.value) / (double)calls;
    cell_number(table, each, event->is_time ? duration_text(each) : fixed_text(each, 1));
}

static void print_row(struct table *table, const struct request *request, uint32_t id)
{
    const struct profile *profile = request->profile;
    const struct function *function = &profile->functions.items[id];
    cells_measure_pair(table, profile, function->self, true, function->total,
                       function->total_known);
    cell_calls(table, function);
    cell_known_count(table, function->call_seqs, function->seqs_known);
    uint64_t calls = function->calls_known && !function->calls_inexact ? function->calls : 0;
    for (size_t i = 0; i < profile->events.count; i++) {
        const struct event *event = &profile->events.items[i];
        cell_per_call(table, event, profile_amount(profile, function->self, i), calls);
        cell_per_call(table, event, profile_amount(profile, function->total, i),
                      function->total_known ? calls : 0);
    }
    cells_function(table, request, id);
    cell_calls_exact(table, function->calls_known, function->calls_inexact);
    table_end_row(table);
}

bool print_flat(struct output *out, const struct request *request, const char *name,
                struct error *error)
{
    (void)name, (void)error;
    if (request->profile->base) {
        print_changes(out, request);
        return true;
    }
    const struct selection *selection = request->selection;
    print_heading(out, &request->style, "Flat profile");
    struct table table = table_start(out, &request->style);
    add_columns(&table, request->profile);
    while (table_next_pass(&table))
        for (size_t i = 0; i < selection->functions.count; i++)
            print_row(&table, request, selection->functions.items[i]);
    print_rows_left_out(out, request);
    if (selection->functions.count && !request_view(request, "call-graph")) /* It has them too. */
        print_common_terms(out, request);
    return true;
}
