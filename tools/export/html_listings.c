/* html_listings.c: the page's annotated source, for as many functions as keep it quick to open. */
#include "export/html_sections.h"
#include "profile/source/annotate.h"

enum { LINES_MAX = 100000, TEXT_BYTES_MAX = 4 << 20 };

struct lister {
    struct json *json;
    struct string_pool *paths;
    struct line_rows *places;
    struct line_costs costs;
    struct source_cache sources;
    size_t lines, text_bytes; /* Written so far. */
};

static const struct line_cost *cost_of(const struct annotated_line *line)
{
    static const struct line_cost none;
    return line->cost ? line->cost : &none;
}

static uint32_t place_of(struct lister *lister, const struct annotated_line *line)
{
    return line->cost ? line_row(lister->places, *line->cost) : NO_ID;
}

static void write_amounts(struct lister *lister, const struct annotation *annotation, bool waiting)
{
    const struct profile *profile = lister->costs.profile;
    json_open(lister->json, waiting ? "waiting" : "self", '[');
    for (size_t event = 0; event < profile->events.count; event++) {
        json_open(lister->json, NULL, '[');
        for (size_t i = 0; i < annotation->lines.count; i++) {
            const struct line_cost *cost = cost_of(&annotation->lines.items[i]);
            const struct amount *amounts =
                line_amounts(&lister->costs, waiting ? cost->waiting : cost->self);
            json_event_value(lister->json, NULL, &profile->events.items[event],
                             amounts[event].value);
        }
        json_close(lister->json, ']');
    }
    json_close(lister->json, ']');
}

static void write_lines(struct lister *lister, const struct annotation *annotation)
{
    struct json *json = lister->json;
    const struct annotated_line *lines = annotation->lines.items;
    size_t count = annotation->lines.count;
    json_open(json, "lines", '{');
    JSON_COLUMN(json, "file", i, count,
                json_id(json, NULL, html_file_id(lister->paths, lines[i].file)));
    JSON_COLUMN(json, "line", i, count, json_count(json, NULL, lines[i].line));
    JSON_COLUMN(json, "place", i, count, json_id(json, NULL, place_of(lister, &lines[i])));
    JSON_COLUMN(json, "text", i, count, json_visible(json, NULL, lines[i].text));
    JSON_COLUMN(json, "calls", i, count, json_count(json, NULL, cost_of(&lines[i])->calls));
    JSON_COLUMN(json, "executions", i, count,
                json_count(json, NULL, cost_of(&lines[i])->executions));
    write_amounts(lister, annotation, false);
    write_amounts(lister, annotation, true);
    json_close(json, '}');
}

static char *remark_on(const struct annotation *annotation)
{
    if (annotation->source && !annotation->source->path)
        return format_string("No source text: %s. See --source-dir.", annotation->source->problem);
    return copy_string(
        annotation->stale ? "The source is newer than the program: lines may have moved." : "");
}

static void write_listing(struct lister *lister, uint32_t function)
{
    struct annotation annotation = annotate_function(&lister->costs, &lister->sources, function);
    char *remark = remark_on(&annotation);
    json_open(lister->json, NULL, '{');
    json_id(lister->json, "function", function);
    json_visible(lister->json, "remark", remark);
    write_lines(lister, &annotation);
    json_close(lister->json, '}');
    lister->lines += 1 + annotation.lines.count;
    for (size_t i = 0; i < annotation.lines.count; i++)
        if (annotation.lines.items[i].text)
            lister->text_bytes += strlen(annotation.lines.items[i].text);
    free(remark);
    array_free(&annotation.lines);
}

/* First the functions that the flame graph shows, then the others. */
void html_listings(struct json *json, const struct request *request, struct string_pool *paths,
                   struct line_rows *places)
{
    const struct profile *profile = request->profile;
    const struct selection *rows = request->selection;
    struct lister lister = {json, paths, places,
                            .sources = {.dirs = request->source_dirs, .profile = request->profile}};
    line_costs_make(&lister.costs, profile, LINES_OF_OWNER);
    json_open(json, "listings", '[');
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < rows->functions.count; i++) {
            const struct function *function = &profile->functions.items[rows->functions.items[i]];
            bool sampled = function->self.row || function->total.row;
            bool fits = lister.lines < LINES_MAX && lister.text_bytes < TEXT_BYTES_MAX;
            if (function->file && fits && sampled == (pass == 0))
                write_listing(&lister, rows->functions.items[i]);
        }
    }
    json_close(json, ']');
    line_costs_free(&lister.costs);
    source_cache_free(&lister.sources);
}
