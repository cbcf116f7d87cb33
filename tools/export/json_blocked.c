/* json_blocked.c: the places that waited. */
#include "export/json_sections.h"
#include "profile/source/blocked.h"

bool json_blocked(struct json_report *report, struct error *error)
{
    const struct request *request = report->request;
    struct json *json = &report->json;
    if (!request_view(request, "blocked"))
        return true;
    if (blocked_problem(request->profile))
        return fail(error, "%s", blocked_problem(request->profile));
    struct blocked_places places = find_blocked_places(
        request->profile, request->selection->function_matches, request->filter->top);
    json_open(json, "blocked", '[');
    for (size_t i = 0; i < places.rows.count; i++) {
        const struct blocked_place *place = &places.rows.items[i];
        json_open(json, NULL, '{');
        json_function_id(report, "function", place->line.function);
        json_string(json, "inlined_from", place->line.inlined_from);
        json_string(json, "file", place->line.file);
        json_known_count(json, "line", place->line.line, place->line.line != 0);
        json_string(json, "call", place->call);
        json_string(json, "object", place->object);
        json_number(json, "seconds", (double)place->amount.value / NS_PER_SECOND);
        json_close(json, '}');
    }
    json_close(json, ']');
    blocked_places_free(&places);
    return true;
}
