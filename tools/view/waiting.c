/* waiting.c: the calls that sampled stacks were waiting on, and the lines that were running. */
#include "view/legend.h"
#include "view/line_labels.h"
#include "view/measures.h"
#include "view/views.h"

enum kind { WAITING, SAMPLED, KINDS };

struct waiting_view {
    const struct request *request;
    struct line_costs costs;
    struct ranked_lines lines[KINDS];
    struct line_labels labels;
    struct source_cache sources;
};

/* Names the callee only where the text does not: a call through a pointer, or no source at all. */
static void cell_call(struct table *table, const struct request *request,
                      const struct line_cost *row, const char *text)
{
    const char *label = request->labels[row->callee];
    char *stem = format_string("%.*s", (int)strcspn(label, "<(. "), label);
    const char *unqualified = strrchr(stem, ':') ? strrchr(stem, ':') + 1 : stem;
    char *call = text && *unqualified && strstr(text, unqualified)
                     ? copy_string(text)
                     : format_string("%s%s-> %s%s", text ? text : "", text ? "  " : "", label,
                                     row->other_callees ? ", ..." : "");
    cell_text(table, call);
    free(call);
    free(stem);
}

static void print_row(struct table *table, struct waiting_view *view, enum kind kind,
                      const struct line_cost *row)
{
    const struct profile *profile = view->request->profile;
    const struct amount *amounts =
        line_amounts(&view->costs, kind == WAITING ? row->waiting : row->self);
    cell_text(table, kind == WAITING ? "waiting" : "sampled");
    for (size_t event = 0; event < profile->events.count; event++)
        cells_amount(table, &profile->events.items[event], &amounts[event]);
    cells_line(table, view->request, &view->labels, row);
    cell_text(table, kind == WAITING ? profile->functions.items[row->callee].name : NULL);
    const char *text = source_text(&view->sources, row->file, row->line);
    if (text)
        text += strspn(text, " ");
    if (kind == WAITING && !table->style->csv)
        cell_call(table, view->request, row, text);
    else if (text)
        cell_text(table, text);
    table_end_row(table);
}

/* The rows of the kinds from `first` to `last`. */
static void print_table(struct output *out, struct waiting_view *view, enum kind first,
                        enum kind last)
{
    const struct profile *profile = view->request->profile;
    struct table table = table_start(out, &view->request->style);
    table_add_column(&table, (struct column){.key = "kind"});
    add_measure_columns(&table, profile,
                        first != last      ? "on line"
                        : first == WAITING ? "waiting"
                                           : "self",
                        SHOW_PERCENT | SHOW_SAMPLES | SHOW_VALUE);
    add_line_columns(&table);
    table_add_column(&table, (struct column){.key = "callee"});
    table_add_column(&table, (struct column){.title = "source", .key = "source", .left = true});
    while (table_next_pass(&table))
        for (enum kind kind = first; kind <= last; kind++)
            for (size_t i = 0; i < view->lines[kind].rows.count; i++)
                print_row(&table, view, kind, view->lines[kind].rows.items[i]);
}

static void print_section(struct output *out, struct waiting_view *view, enum kind kind,
                          const char *heading, const char *if_empty)
{
    const struct style *style = &view->request->style;
    print_heading(out, style, heading);
    print_table(out, view, kind, kind);
    print_more_not_shown(out, style, view->lines[kind].left_out);
    if (!view->lines[kind].rows.count)
        print_paragraph(out, style, if_empty);
}

static void print_text(struct output *out, struct waiting_view *view)
{
    const struct request *request = view->request;
    print_section(out, view, WAITING, "Waiting",
                  request->profile->summary.totals_known ? "No sample was taken during a call."
                  : request->profile->summary.time_is_borrowed
                      ? "The run that --time-from names has no stacks."
                      : "No stacks were recorded: without hooks, they need CPROF_UNWIND left on.");
    print_section(out, view, SAMPLED, "Sampled", "No line has a sample.");
    struct source_warnings warnings = {0};
    for (enum kind kind = 0; kind < KINDS; kind++)
        for (size_t i = 0; i < view->lines[kind].rows.count; i++) {
            const struct line_cost *row = view->lines[kind].rows.items[i];
            warn_about_source(out, request, &warnings, &view->sources, row->file, row->image);
        }
    finish_source_warnings(out, request, &warnings);
    print_missing_lines(out, request, &view->lines[SAMPLED]);
    start_terms(out, &request->style);
    print_term(out, &request->style, "waiting",
               "Samples taken during a call from the line, each once however deep the recursion.");
    print_term(out, &request->style, "->",
               "The function that was called, where the text does not name it.");
    print_term(out, &request->style, "self", "Samples taken on the line itself.");
}

bool print_waiting(struct output *out, const struct request *request, const char *name,
                   struct error *error)
{
    (void)name, (void)error;
    struct waiting_view view = {
        request, .sources = {.dirs = request->source_dirs, .profile = request->profile}};
    line_costs_make(&view.costs, request->profile, LINES_INNERMOST);
    for (enum kind kind = 0; kind < KINDS; kind++) {
        struct ranked_lines *lines = &view.lines[kind];
        *lines = rank_lines(&view.costs, kind == WAITING ? LINES_BY_WAITING : LINES_BY_SELF,
                            request->selection->function_matches, request->filter->top);
        for (size_t i = 0; i < lines->rows.count; i++)
            line_labels_add(&view.labels, lines->rows.items[i]->file,
                            lines->rows.items[i]->inlined_from);
    }
    line_labels_finish(&view.labels);
    if (request->style.csv)
        print_table(out, &view, WAITING, SAMPLED);
    else
        print_text(out, &view);

    for (enum kind kind = 0; kind < KINDS; kind++)
        array_free(&view.lines[kind].rows);
    line_labels_free(&view.labels);
    source_cache_free(&view.sources);
    line_costs_free(&view.costs);
    return true;
}
