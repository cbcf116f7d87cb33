/* annotate.c: a function's source, with each line's samples, calls and executions. */
#include "profile/source/annotate.h"
#include "profile/source/line_owner.h"
#include "view/legend.h"
#include "view/line_labels.h"
#include "view/measures.h"
#include "view/views.h"

struct annotate_view {
    const struct request *request;
    struct line_costs costs;
    struct source_cache sources;
    struct source_warnings warnings;
};

static struct table start_table(struct output *out, const struct request *request)
{
    struct table table = table_start(out, &request->style);
    const bool roomy = request->profile->events.count == 1;
    for (size_t event = 0; event < request->profile->events.count; event++) {
        add_amount_columns(&table, request->profile, event, "self",
                           roomy ? SHOW_PERCENT | SHOW_SAMPLES | SHOW_VALUE : SHOW_VALUE);
        add_amount_columns(&table, request->profile, event, "waiting", SHOW_VALUE);
    }
    table_add_column(&table, (struct column){.title = "calls", .key = "calls"});
    table_add_column(&table, (struct column){.title = "executions", .key = "executions"});
    table_add_column(&table, (struct column){.key = "function"});
    table_add_column(&table, (struct column){.key = "file"});
    table_add_column(&table, (struct column){.title = "line", .key = "line"});
    table_add_column(&table, (struct column){.title = "source", .key = "source", .left = true});
    return table;
}

/* Most lines have no samples, and read better without a row of zeros. */
static void cells_amount_or_blank(struct table *table, const struct event *event,
                                  const struct amount *amount)
{
    if (amount->value || table->style->csv)
        cells_amount(table, event, amount);
    else
        table_skip_to(table, table->next_column + AMOUNT_COLUMNS);
}

static void cell_count_if(struct table *table, uint64_t count, bool known)
{
    if (known)
        cell_count(table, count);
    else
        cell_blank(table);
}

static void print_line(struct table *table, const struct line_costs *costs, uint32_t function,
                       const struct annotated_line *line)
{
    const struct profile *profile = costs->profile;
    const struct line_cost cost = line->cost ? *line->cost : (struct line_cost){0};
    for (size_t event = 0; event < profile->events.count; event++) {
        cells_amount_or_blank(table, &profile->events.items[event],
                              &line_amounts(costs, cost.self)[event]);
        cells_amount_or_blank(table, &profile->events.items[event],
                              &line_amounts(costs, cost.waiting)[event]);
    }
    cell_count_if(table, cost.calls, cost.has_calls);
    cell_count_if(table, cost.executions, cost.has_executions);
    cell_text(table, profile->functions.items[function].name);
    cell_text(table, line->file);
    table->tone = TONE_FAINT;
    cell_id(table, line->line);
    if (line->text && *line->text)
        cell_text(table, line->text);
    table_end_row(table);
}

static void print_stray_heading(struct table *table, const struct annotated_line *line)
{
    const char *other = line->cost->inlined_from;
    char *text = !line->file || !line->line ? copy_string("With no line:")
                 : other ? format_string("In %s, among the lines of %s:", line->file, other)
                         : format_string("In %s:", line->file);
    table_line(table, TONE_FAINT, text);
    free(text);
}

static bool shares_heading(const struct annotated_line *a, const struct annotated_line *b)
{
    return a->file == b->file && !a->line == !b->line &&
           a->cost->inlined_from == b->cost->inlined_from;
}

static void print_annotation(struct table *table, const struct line_costs *costs, uint32_t function,
                             const struct annotation *annotation)
{
    for (size_t i = 0; i < annotation->lines.count; i++) {
        const struct annotated_line *line = &annotation->lines.items[i];
        if (i == annotation->body_count ||
            (i > annotation->body_count && !shares_heading(line - 1, line)))
            print_stray_heading(table, line);
        print_line(table, costs, function, line);
    }
}

static void print_function(struct output *out, struct annotate_view *view, uint32_t id)
{
    const struct request *request = view->request;
    const struct function *function = &request->profile->functions.items[id];
    struct annotation annotation = annotate_function(&view->costs, &view->sources, id);
    const char *path =
        annotation.source && annotation.source->path ? annotation.source->path : annotation.file;
    char *heading = format_string("Source of %s%s%s", request->labels[id], path ? ", in " : "",
                                  path ? path : "");
    print_heading(out, &request->style, heading);
    free(heading);

    struct table table = start_table(out, request);
    while (table_next_pass(&table))
        print_annotation(&table, &view->costs, id, &annotation);
    warn_about_source(out, request, &view->warnings, &view->sources, annotation.file,
                      function->image);
    if (!annotation.file)
        print_paragraph(out, &request->style,
                        "It has no debug information. Compile with -g, install the debug package, "
                        "or add --debug-dir DIR. --disassemble needs none.");
    array_free(&annotation.lines);
}

/* A CSV file is one table, however many functions it holds. */
static void print_csv(struct output *out, struct annotate_view *view, const uint32_t *functions,
                      size_t count)
{
    struct table table = start_table(out, view->request);
    while (table_next_pass(&table))
        for (size_t i = 0; i < count; i++) {
            struct annotation annotation =
                annotate_function(&view->costs, &view->sources, functions[i]);
            print_annotation(&table, &view->costs, functions[i], &annotation);
            array_free(&annotation.lines);
        }
}

static void print_terms(struct output *out, const struct request *request)
{
    const struct style *style = &request->style;
    start_terms(out, style);
    print_term(out, style, "self",
               "Samples taken on the line, or in code inlined there. A percentage is of the whole "
               "profile.");
    if (request->profile->summary.totals_known)
        print_term(out, style, "waiting", "Samples taken during the line's calls.");
    if (request->profile->summary.calls_known)
        print_term(out, style, "calls", "Counted calls made from the line.");
    if (request->profile->blocks.count)
        print_term(out, style, "executions",
                   "The highest count of any basic block on the line. Optimisation blurs it.");
}

bool print_annotate(struct output *out, const struct request *request, const char *name,
                    struct error *error)
{
    struct annotate_view view = {
        request, .sources = {.dirs = request->source_dirs, .profile = request->profile}};
    struct function_ids functions = {0};
    if (name &&
        !find_functions_to_show(&functions, request->profile, request->selection, name, error))
        return false;
    for (size_t i = 0; !name && i < request->selection->functions.count; i++) {
        const uint32_t id = request->selection->functions.items[i];
        const char *file = request->profile->functions.items[id].file;
        if (file && source_open(&view.sources, file)->path)
            array_push(&functions.ids, id);
    }

    line_costs_make(&view.costs, request->profile, LINES_OF_OWNER);
    if (request->style.csv)
        print_csv(out, &view, functions.ids.items, functions.ids.count);
    for (size_t i = 0; !request->style.csv && i < functions.ids.count; i++)
        print_function(out, &view, functions.ids.items[i]);
    finish_source_warnings(out, request, &view.warnings);
    if (functions.ids.count)
        print_terms(out, request);
    else
        print_paragraph(out, &request->style,
                        "No function has source to show. Compile with -g; if the source has moved, "
                        "add --source-dir DIR.");
    array_free(&functions.ids);
    source_cache_free(&view.sources);
    line_costs_free(&view.costs);
    return true;
}
