/* html.c: the page in html/, with the profile as JSON in place of its marker. */
#include "export/formats.h"
#include "export/html_sections.h"
#include "export/stacks.h"
#include "profile/source/line_owner.h"

static const unsigned char page[] = {
#include "html_page.inc"
    0};

static const char marker[] = "@REPORT@";

static void write_image(struct json *json, const struct image *image)
{
    json_open(json, NULL, '{');
    json_visible(json, "name", image->name);
    json_bool(json, "isProgram", image->flags & CPROF_MODULE_PROGRAM);
    json_close(json, '}');
}

static void write_functions(struct json *json, const struct profile *profile,
                            struct string_pool *paths)
{
    const struct function *rows = profile->functions.items;
    size_t count = profile->functions.count;
    char **labels = function_labels(profile, false);
    json_open(json, "functions", '{');
    JSON_COLUMN(json, "name", id, count, json_visible(json, NULL, rows[id].name));
    JSON_COLUMN(json, "label", id, count,
                json_visible(json, NULL, strcmp(labels[id], rows[id].name) ? labels[id] : NULL));
    JSON_COLUMN(json, "image", id, count, json_id(json, NULL, rows[id].image));
    JSON_COLUMN(json, "file", id, count, json_id(json, NULL, html_file_id(paths, rows[id].file)));
    JSON_COLUMN(json, "line", id, count, json_count(json, NULL, rows[id].line));
    JSON_COLUMN(json, "inexact", id, count,
                json_count(json, NULL, calls_are_lower_bound(&rows[id])));
    json_close(json, '}');
    for (size_t id = 0; id < count; id++)
        free(labels[id]);
    free(labels);
}

static void write_graph(struct json *json, const struct request *request)
{
    const struct profile *profile = request->profile;
    const struct arc *arcs = profile->arcs.items;
    const struct node *nodes = profile->nodes.items;
    bool *kept = stacks_kept(request);
    json_open(json, "arcs", '{');
    JSON_COLUMN(json, "caller", id, profile->arcs.count, json_id(json, NULL, arcs[id].caller));
    JSON_COLUMN(json, "callee", id, profile->arcs.count, json_id(json, NULL, arcs[id].callee));
    JSON_COLUMN(json, "indirect", id, profile->arcs.count,
                json_count(json, NULL, arcs[id].is_indirect));
    json_close(json, '}');
    json_open(json, "nodes", '{');
    JSON_COLUMN(json, "parent", id, profile->nodes.count, json_id(json, NULL, nodes[id].parent));
    JSON_COLUMN(json, "function", id, profile->nodes.count,
                json_id(json, NULL, nodes[id].function));
    JSON_COLUMN(json, "kept", id, profile->nodes.count, json_count(json, NULL, kept[id]));
    json_close(json, '}');
    free(kept);
}

/* The page's column that the rows are ordered by; "" if there is none. */
static const char *sorted_column(const struct request *request)
{
    static const char *const columns[] = {
        [SORT_SELF] = "self", [SORT_TOTAL] = "total", [SORT_CALLS] = "calls",
        [SORT_SEQS] = "seqs", [SORT_FIRST] = "",      [SORT_NAME] = "name"};
    if (request->filter->sort != SORT_DEFAULT)
        return columns[request->filter->sort];
    return request->profile->base || !request_view(request, "flat") ? "" : "self";
}

static void write_data(struct output *out, const struct request *request)
{
    const struct profile *profile = request->profile;
    struct json writer = {.out = out, .compact = true}, *json = &writer;
    struct string_pool paths = {0};
    struct line_costs places = {.profile = profile};
    struct line_rows place_ids = {&places, LINES_OF_OWNER, .demangles = profile_demangles(profile)};
    json_open(json, NULL, '{');
    html_run(json, request);
    JSON_COLUMN(json, "images", id, profile->images.count,
                write_image(json, &profile->images.items[id]));
    write_functions(json, profile, &paths);
    JSON_COLUMN(json, "rows", i, request->selection->functions.count,
                json_id(json, NULL, request->selection->functions.items[i]));
    json_string(json, "sort", sorted_column(request));
    json_bool(json, "inverted", request->inverted);
    write_graph(json, request);
    html_figures(json, profile);
    html_stacks(json, profile, &place_ids);
    html_diff(json, profile);
    html_latencies(json, profile);
    html_listings(json, request, &paths, &place_ids);
    json_count(json, "placeCount", places.rows.count);
    JSON_COLUMN(json, "files", id, paths.texts.count,
                json_visible(json, NULL, paths.texts.items[id]));
    json_close(json, '}');
    string_pool_free(&paths);
    map_free(&place_ids.by_place);
    map_free(&place_ids.by_location);
    map_free(&place_ids.texts);
    map_free(&place_ids.symbol_names);
    line_costs_free(&places);
}

bool write_html(struct output *out, const struct request *request, struct error *error)
{
    const char *text = (const char *)page, *place = strstr(text, marker);
    if (!place)
        return fail(error, "this build's HTML page has no place for the profile");
    put_bytes(out, text, (size_t)(place - text));
    write_data(out, request);
    put_string(out, place + strlen(marker));
    return true;
}
