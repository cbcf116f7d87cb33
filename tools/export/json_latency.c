#include "export/json_latency.h"

static void write_call(struct json *json, const struct profile *profile,
                       const struct timed_call *call)
{
    json_open(json, NULL, '{');
    json_number(json, "seconds", call->seconds);
    json_number(json, "start", call->start);
    json_known_count(json, "tid", call->tid, call->tid != 0);
    size_t depth = 0;
    uint32_t *functions = stack_functions(profile, call->frame, &depth);
    json_open(json, "stack", '[');
    for (size_t i = 0; i < depth; i++)
        json_string(json, NULL, profile->functions.items[functions[i]].name);
    json_close(json, ']');
    free(functions);
    json_close(json, '}');
}

void json_latency(struct json *json, const struct profile *profile, const struct latency *latency)
{
    if (!latency)
        return;
    json_open(json, "latency", '{');
    json_count(json, "calls", latency->calls);
    json_count(json, "unreturned", latency->unreturned);
    json_number(json, "total", latency->total);
    for (size_t i = 0; i < LATENCY_FIGURES; i++)
        json_known_number(json, latency_figure_names[i], latency->figures[i], latency->calls);
    json_open(json, "slowest", '[');
    for (size_t i = 0; i < latency->slowest.count; i++)
        write_call(json, profile, &latency->slowest.items[i]);
    json_close(json, ']');
    json_close(json, '}');
}
