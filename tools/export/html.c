/* html.c: the page in html/, with the profile as JSON in place of its marker. */
#include "base/escape.h"
#include "export/formats.h"
#include "export/html_sections.h"
#include "export/stacks.h"
#include "profile/analysis/diff.h"
#include "view/header.h"

static const unsigned char page[] = {
#include "html_page.inc"
    0};

static const char marker[] = "@REPORT@";

void json_visible(struct json *json, const char *key, const char *text)
{
    char *escaped = text ? escaped_copy(text) : NULL;
    json_string(json, key, escaped);
    free(escaped);
}

static void write_summary(struct json *json, const struct profile *profile)
{
    const struct summary *summary = &profile->summary;
    struct output command = {0};
    put_command(&command, profile);
    json_open(json, "summary", '{');
    json_string(json, "command", output_text(&command));
    output_free(&command);
    json_open(json, "hooks", '[');
    for (unsigned bit = 0; hook_name(bit); bit++)
        if (summary->hooks >> bit & 1)
            json_string(json, NULL, hook_name(bit));
    json_close(json, ']');
    json_count(json, "processes", profile->processes.count);
    json_count(json, "threads", summary->threads);
    json_known_number(json, "wallSeconds", (double)summary->wall_ns / NS_PER_SECOND,
                      summary->clocks_known);
    json_known_number(json, "cpuSeconds", (double)summary->cpu_ns / NS_PER_SECOND,
                      summary->clocks_known);
    json_close(json, '}');
    JSON_COLUMN(json, "notes", i, profile->notes.count,
                json_visible(json, NULL, profile->notes.items[i].message));
}

static void write_event(struct json *json, const struct profile *profile, uint32_t id)
{
    const struct event *event = &profile->events.items[id];
    struct change change = profile->base ? diff_event(profile, id) : (struct change){0};
    json_open(json, NULL, '{');
    json_string(json, "name", event->name);
    json_string(json, "unit", event->unit);
    json_bool(json, "exact", event->exact);
    json_count(json, "samples", event->total.hits - event->overhead.hits);
    json_event_value(json, "overhead", event, event->overhead.value);
    json_known_number(json, "delta", change.delta, change.known);
    json_count(json, "significant", change.significant);
    json_close(json, '}');
}

static void write_thread(struct json *json, const struct profile *profile, uint32_t id)
{
    const struct thread *thread = &profile->threads.items[id];
    json_open(json, NULL, '{');
    json_visible(json, "name", thread->name);
    json_count(json, "tid", thread->tid);
    json_count(json, "pid", profile->processes.items[thread->process].pid);
    json_known_count(json, "calls", thread->calls, thread->calls_known);
    json_close(json, '}');
}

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
    json_open(json, NULL, '{');
    write_summary(json, profile);
    JSON_COLUMN(json, "events", id, profile->events.count, write_event(json, profile, id));
    JSON_COLUMN(json, "threads", id, profile->threads.count, write_thread(json, profile, id));
    JSON_COLUMN(json, "images", id, profile->images.count,
                write_image(json, &profile->images.items[id]));
    write_functions(json, profile, &paths);
    JSON_COLUMN(json, "rows", i, request->selection->functions.count,
                json_id(json, NULL, request->selection->functions.items[i]));
    json_string(json, "sort", sorted_column(request));
    write_graph(json, request);
    html_figures(json, profile);
    html_by_thread(json, profile);
    html_diff(json, profile);
    html_listings(json, request, &paths);
    JSON_COLUMN(json, "files", id, paths.texts.count,
                json_visible(json, NULL, paths.texts.items[id]));
    json_close(json, '}');
    string_pool_free(&paths);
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
