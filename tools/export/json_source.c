/* json_source.c: the sections of the JSON report that go below functions, to lines and code. */
#include "export/json_sections.h"
#include "profile/source/annotate.h"
#include "profile/source/instructions.h"
#include "profile/source/line_owner.h"
#include "view/views.h"
#include <inttypes.h>
#include <stdio.h>

static void write_line_cost(struct json *json, const struct line_costs *costs,
                            const struct line_cost *cost)
{
    const struct profile *profile = costs->profile;
    json_amounts(json, "self", profile, line_amounts(costs, cost->self));
    json_amounts(json, "waiting", profile,
                 profile->summary.totals_known ? line_amounts(costs, cost->waiting) : NULL);
    json_known_count(json, "executions", cost->executions, cost->has_executions);
    json_known_count(json, "calls", cost->calls, cost->has_calls);
}

static void write_lines(struct json_report *report, struct source_cache *sources)
{
    const struct request *request = report->request;
    struct json *json = &report->json;
    struct line_costs costs;
    line_costs_make(&costs, request->profile, LINES_INNERMOST);
    struct ranked_lines ranked = rank_lines(
        &costs, LINES_BY_ANY, request->selection->function_matches, request->filter->top);
    bool with_text = request_view(request, "waiting") != NULL;
    json_open(json, "lines", '[');
    for (size_t i = 0; i < ranked.rows.count; i++) {
        const struct line_cost *cost = ranked.rows.items[i];
        json_open(json, NULL, '{');
        json_function_id(report, "function", cost->function);
        json_string(json, "inlined_from", cost->inlined_from);
        json_string(json, "file", cost->file);
        json_known_count(json, "line", cost->line, cost->line != 0);
        write_line_cost(json, &costs, cost);
        if (with_text)
            json_string(json, "text", source_text(sources, cost->file, cost->line));
        json_close(json, '}');
    }
    json_close(json, ']');
    array_free(&ranked.rows);
    line_costs_free(&costs);
}

static void write_annotation(struct json_report *report, const struct line_costs *costs,
                             struct source_cache *sources, uint32_t function)
{
    static const struct line_cost costless;
    struct json *json = &report->json;
    struct annotation annotation = annotate_function(costs, sources, function);
    for (size_t i = 0; i < annotation.lines.count; i++) {
        const struct annotated_line *line = &annotation.lines.items[i];
        json_open(json, NULL, '{');
        json_function_id(report, "function", function);
        json_string(json, "file", line->file);
        json_known_count(json, "line", line->line, line->line != 0);
        write_line_cost(json, costs, line->cost ? line->cost : &costless);
        json_string(json, "text", line->text);
        json_bool(json, "stale", annotation.stale);
        json_close(json, '}');
    }
    array_free(&annotation.lines);
}

static bool write_annotations(struct json_report *report, struct source_cache *sources,
                              struct error *error)
{
    const struct request *request = report->request;
    const struct profile *profile = request->profile;
    struct line_costs costs;
    line_costs_make(&costs, profile, LINES_OF_OWNER);
    json_open(&report->json, "annotation", '[');
    bool found = true;
    for (size_t i = 0; found && i < request->view_count; i++) {
        const struct chosen_view *chosen = &request->views[i];
        if (chosen->view != view_named("annotate"))
            continue;
        struct function_ids named = {0};
        found = !chosen->argument ||
                find_functions_to_show(&named, profile, chosen->selection, chosen->argument, error);
        for (size_t row = 0; row < named.ids.count; row++)
            write_annotation(report, &costs, sources, named.ids.items[row]);
        array_free(&named.ids);
        for (size_t row = 0; !chosen->argument && row < chosen->selection->functions.count; row++) {
            uint32_t function = chosen->selection->functions.items[row];
            if (profile->functions.items[function].file)
                write_annotation(report, &costs, sources, function);
        }
    }
    json_close(&report->json, ']');
    line_costs_free(&costs);
    return found;
}

static void write_disassembly(struct json_report *report, const struct disassembly *disassembly)
{
    struct json *json = &report->json;
    for (size_t i = 0; i < disassembly->instructions.count; i++) {
        const struct instruction *instruction = &disassembly->instructions.items[i];
        char address[sizeof "ffffffffffffffff"];
        (void)snprintf(address, sizeof address, "%" PRIx64, instruction->address);
        json_open(json, NULL, '{');
        json_function_id(report, "function", disassembly->function);
        json_string(json, "address", instruction->image == NO_ID ? NULL : address);
        json_string(json, "text", instruction->text);
        json_amounts(json, "self", report->request->profile, instruction->self);
        json_string(json, "file", instruction->file);
        json_known_count(json, "line", instruction->line, instruction->line != 0);
        json_close(json, '}');
    }
    if (disassembly->problem)
        array_push(
            &report->notes,
            (struct note){"disassembly", string_intern(&report->strings, disassembly->problem)});
}

static bool write_instructions(struct json_report *report, struct error *error)
{
    const struct request *request = report->request;
    json_open(&report->json, "instructions", '[');
    for (size_t i = 0; i < request->view_count; i++) {
        struct disassembly disassembly;
        if (request->views[i].view != view_named("disassemble"))
            continue;
        if (!disassembly_make(&disassembly, request->profile, request->views[i].argument, error))
            return false;
        write_disassembly(report, &disassembly);
        disassembly_free(&disassembly);
    }
    json_close(&report->json, ']');
    return true;
}

bool json_source(struct json_report *report, struct error *error)
{
    const struct request *request = report->request;
    struct source_cache sources = {.dirs = request->source_dirs, .profile = request->profile};
    if (request_view(request, "lines") || request_view(request, "waiting"))
        write_lines(report, &sources);
    bool written =
        (!request_view(request, "annotate") || write_annotations(report, &sources, error)) &&
        (!request_view(request, "disassemble") || write_instructions(report, error));
    source_cache_free(&sources);
    return written;
}
