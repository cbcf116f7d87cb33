/* html_latency.c: the page's histograms and slowest calls of the timed functions. */
#include "export/html_sections.h"
#include "profile/analysis/latency.h"

static void write_figures(struct json *json, const char *key, const struct latency *latency)
{
    if (!latency || !latency->calls) {
        json_null(json, key);
        return;
    }
    json_open(json, key, '{');
    for (size_t i = 0; i < LATENCY_FIGURES; i++)
        json_number(json, latency_figure_names[i], latency->figures[i]);
    json_close(json, '}');
}

static void write_bar(struct json *json, const struct latency_bar *bar)
{
    json_open(json, NULL, '{');
    json_number(json, "from", bar->from);
    json_number(json, "to", bar->to);
    json_count(json, "calls", bar->calls);
    json_close(json, '}');
}

static void write_call(struct json *json, const struct profile *profile,
                       const struct timed_call *call)
{
    size_t depth = 0;
    uint32_t *stack = stack_functions(profile, call->frame, &depth);
    json_open(json, NULL, '{');
    json_number(json, "seconds", call->seconds);
    json_number(json, "start", call->start);
    json_count(json, "tid", call->tid);
    JSON_COLUMN(json, "stack", i, depth, json_id(json, NULL, stack[i]));
    json_close(json, '}');
    free(stack);
}

static void write_latency(struct json *json, const struct profile *profile,
                          const struct latency *latency, const struct latencies *base)
{
    json_open(json, NULL, '{');
    json_id(json, "function", latency->function);
    json_count(json, "calls", latency->calls);
    json_count(json, "unreturned", latency->unreturned);
    write_figures(json, "figures", latency);
    write_figures(json, "baseFigures",
                  latency_of(base, profile->functions.items[latency->function].base));
    JSON_COLUMN(json, "bars", i, latency->bars.count, write_bar(json, &latency->bars.items[i]));
    JSON_COLUMN(json, "slowest", i, latency->slowest.count,
                write_call(json, profile, &latency->slowest.items[i]));
    json_close(json, '}');
}

void html_latencies(struct json *json, const struct profile *profile)
{
    struct latencies now = latencies_make(profile);
    struct latencies base = profile->base ? latencies_make(profile->base) : (struct latencies){0};
    JSON_COLUMN(json, "latencies", i, now.rows.count,
                write_latency(json, profile, &now.rows.items[i], &base));
    latencies_free(&now);
    latencies_free(&base);
}
