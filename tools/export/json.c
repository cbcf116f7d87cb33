/* json.c: the whole report for scripts. cprof-json(5) describes the fields. */
#include "export/formats.h"
#include "export/json_latency.h"
#include "export/json_sections.h"
#include "view/call_lines.h"

enum { SCHEMA = 1 };

static void write_counts(struct json *json, const struct function *function)
{
    json_known_count(json, "calls", function->calls, function->calls_known);
    if (function->calls_known)
        json_bool(json, "calls_exact", !function->calls_inexact);
    else
        json_null(json, "calls_exact");
    json_known_count(json, "call_seqs", function->call_seqs, function->seqs_known);
}

static void write_figures(struct json *json, const struct profile *profile,
                          const struct function *function)
{
    write_counts(json, function);
    json_measure(json, "self", profile, function->self, true);
    json_measure(json, "total", profile, function->total, function->total_known);
    json_errors(json, "self_error", profile, function->self, true);
    json_errors(json, "total_error", profile, function->total, function->total_known);
}

enum figure { FIGURE_VALUE, FIGURE_ERROR };

/* A measure of the base, under the keys of the profile beside it. */
static void write_base_measure(struct json *json, const char *key, const struct profile *profile,
                               struct measure measure, bool known, enum figure figure)
{
    json_open(json, key, '{');
    for (size_t i = 0; i < profile->events.count; i++) {
        const uint32_t id = profile->events.items[i].base;
        if (!known || id == NO_ID) {
            json_null(json, profile->events.items[i].name);
            continue;
        }
        const struct event *event = &profile->base->events.items[id];
        const struct amount amount = profile_amount(profile->base, measure, id);
        if (figure == FIGURE_ERROR)
            json_number(json, event->name, event_error(event, amount));
        else
            json_event_value(json, event->name, event, amount.value);
    }
    json_close(json, '}');
}

static void write_base(struct json_report *report, uint32_t id)
{
    struct json *json = &report->json;
    const struct profile *profile = report->request->profile;
    const struct function *before = &profile->base->functions.items[id];
    json_open(json, "base", '{');
    write_counts(json, before);
    write_base_measure(json, "self", profile, before->self, true, FIGURE_VALUE);
    write_base_measure(json, "total", profile, before->total, before->total_known, FIGURE_VALUE);
    write_base_measure(json, "self_error", profile, before->self, true, FIGURE_ERROR);
    write_base_measure(json, "total_error", profile, before->total, before->total_known,
                       FIGURE_ERROR);
    json_latency(json, profile->base, latency_of(&report->base_latencies, id));
    json_close(json, '}');
}

static void write_function(struct json_report *report, uint32_t id)
{
    struct json *json = &report->json;
    const struct profile *profile = report->request->profile;
    const struct function *function = &profile->functions.items[id];
    json_open(json, NULL, '{');
    json_id(json, "id", id);
    json_string(json, "name", function->name);
    json_string(json, "symbol", function->symbol);
    if (function->folded_names) {
        json_open(json, "folded_with", '[');
        const char *names = function->folded_names;
        for (char *name; (name = next_folded_name(&names)); free(name))
            json_string(json, NULL, name);
        json_close(json, ']');
    }
    json_open(json, "images", '[');
    for (size_t i = 0; i < function->images.count; i++)
        json_string(json, NULL,
                    profile->images.items[profile_list(profile, function->images, i)].path);
    json_close(json, ']');
    json_string(json, "file", function->file);
    json_known_count(json, "line", function->line, function->line != 0);
    write_figures(json, profile, function);
    json_latency(json, profile, latency_of(&report->latencies, id));
    if (profile->base && function->base == NO_ID)
        json_null(json, "base");
    else if (profile->base)
        write_base(report, function->base);
    json_close(json, '}');
}

static void write_sites(struct json *json, const struct profile *profile, const struct arc *arc)
{
    struct call_lines lines = {0};
    call_lines_of(&lines, profile, arc);
    json_open(json, "sites", '[');
    for (size_t i = 0; i < lines.count; i++) {
        const struct call_line *line = &lines.items[i];
        json_open(json, NULL, '{');
        json_string(json, "file", line->file);
        json_known_count(json, "line", line->line, line->line != 0);
        json_known_count(json, "calls", line->calls, arc->calls_known);
        json_amounts(json, "total", profile, arc->total_known ? line->totals : NULL);
        json_close(json, '}');
    }
    json_close(json, ']');
    array_free(&lines);
}

static void write_arcs(struct json_report *report, const struct selection *selection)
{
    const struct request *request = report->request;
    const struct profile *profile = request->profile;
    struct json *json = &report->json;
    bool one_end_will_do = request_view(request, "call-graph") != NULL;
    json_open(json, "arcs", '[');
    for (size_t i = 0; i < profile->arcs.count; i++) {
        const struct arc *arc = &profile->arcs.items[i];
        bool callee = selection->function_shown[arc->callee];
        bool caller = arc->caller == NO_ID ? callee : selection->function_shown[arc->caller];
        if (one_end_will_do ? !(caller || callee) : !(caller && callee))
            continue;
        json_open(json, NULL, '{');
        json_function_id(report, "caller", arc->caller);
        json_function_id(report, "callee", arc->callee);
        json_known_count(json, "calls", arc->calls, arc->calls_known);
        json_known_count(json, "call_seqs", arc->call_seqs, arc->seqs_known);
        json_known_count(json, "first_seq", arc->first_seq, arc->first_seq != 0);
        json_measure(json, "total", profile, arc->total, arc->total_known);
        if (arc->is_indirect)
            json_bool(json, "indirect", true);
        if (request->call_sites)
            write_sites(json, profile, arc);
        json_close(json, '}');
    }
    json_close(json, ']');
}

/* Names the functions that a filter left out but another section refers to. */
static void write_other_functions(struct json_report *report, const struct selection *selection)
{
    const struct profile *profile = report->request->profile;
    struct json *json = &report->json;
    if (selection->functions.count == profile->functions.count)
        return;
    json_open(json, "other_functions", '[');
    for (uint32_t id = 0; id < profile->functions.count; id++)
        if (report->mentioned[id] && !selection->function_shown[id])
            write_function(report, id);
    json_close(json, ']');
}

bool write_json(struct output *out, const struct request *request, struct error *error)
{
    const struct profile *profile = request->profile;
    const struct selection *selection = request->selection;
    struct json_report report = {
        .json = {.out = out},
        .request = request,
        .mentioned = allocate(profile->functions.count, sizeof(bool)),
        .latencies = latencies_make(profile),
    };
    if (profile->base)
        report.base_latencies = latencies_make(profile->base);
    struct json *json = &report.json;
    json_open(json, NULL, '{');
    json_count(json, "schema", SCHEMA);
    json_run(json, profile);
    json_open(json, "functions", '[');
    for (size_t i = 0; i < selection->functions.count; i++)
        write_function(&report, selection->functions.items[i]);
    json_close(json, ']');
    write_arcs(&report, selection);
    json_images(json, request);
    json_threads(json, profile);
    if (request_view(request, "timeline"))
        json_timeline(json, profile);
    if (request_view(request, "tree"))
        json_tree(&report);
    bool written = json_source(&report, error) && json_blocked(&report, error);
    write_other_functions(&report, selection);
    json_notes(&report);
    json_close(json, '}');
    put_char(out, '\n');
    latencies_free(&report.latencies);
    latencies_free(&report.base_latencies);
    free(report.mentioned);
    array_free(&report.notes);
    string_pool_free(&report.strings);
    return written;
}
