/* blocked.c: a row for each place that waited. */
#include "profile/source/blocked.h"
#include "object/names.h"
#include "view/legend.h"
#include "view/line_labels.h"
#include "view/measures.h"
#include "view/views.h"

/* A C++ library function's arguments would only push the line out of sight. */
static void cell_call(struct table *table, const char *call)
{
    char *brief = call && !table->style->csv ? name_without_arguments(call) : NULL;
    cell_text(table, brief ? brief : call);
    free(brief);
}

static void print_table(struct output *out, const struct request *request,
                        const struct blocked_places *places)
{
    const struct profile *profile = request->profile;
    const uint32_t event = profile_event(profile, "blocked");
    struct line_labels labels = {0};
    for (size_t i = 0; i < places->rows.count; i++)
        line_labels_add(&labels, places->rows.items[i].line.file,
                        places->rows.items[i].line.inlined_from);
    line_labels_finish(&labels);
    struct table table = table_start(out, &request->style);
    add_amount_columns(&table, profile, event, "time", SHOW_USUAL);
    table_add_column(&table, (struct column){.title = "call", .key = "call", .left = true});
    table_add_column(&table, (struct column){.title = "object", .key = "object", .left = true});
    add_line_columns(&table);
    while (table_next_pass(&table))
        for (size_t i = 0; i < places->rows.count; i++) {
            const struct blocked_place *place = &places->rows.items[i];
            cells_amount(&table, &profile->events.items[event], &place->amount);
            cell_call(&table, place->call);
            cell_text(&table, place->object);
            cells_line(&table, request, &labels, &place->line);
            table_end_row(&table);
        }
    line_labels_free(&labels);
}

bool print_blocked(struct output *out, const struct request *request, const char *name,
                   struct error *error)
{
    (void)name;
    if (blocked_problem(request->profile))
        return fail(error, "%s", blocked_problem(request->profile));
    struct blocked_places places = find_blocked_places(
        request->profile, request->selection->function_matches, request->filter->top);
    print_heading(out, &request->style, "Blocked");
    print_table(out, request, &places);
    print_more_not_shown(out, &request->style, places.left_out);
    if (places.rows.count)
        print_legend(
            out, &request->style,
            "Time that threads spent off the processor by their own doing, summed over "
            "threads. The line is the innermost outside system libraries and headers. The "
            "object is the lock or condition: its variable, or else an address within it.");
    else
        print_paragraph(out, &request->style, "No thread was seen waiting.");
    blocked_places_free(&places);
    return true;
}
