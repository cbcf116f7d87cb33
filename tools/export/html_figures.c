/* html_figures.c: the page's measurements of all threads together. */
#include "export/html_sections.h"

/* Which figure of which table a column holds. */
enum figure { SELF, TOTAL, SELF_ERROR, TOTAL_ERROR, ARC_TOTAL, NODE_SELF };

static void write_figure(struct json *json, const struct profile *profile, enum figure figure,
                         uint32_t event, uint32_t id)
{
    struct measure measure;
    bool known = true;
    if (figure == NODE_SELF) {
        measure = profile->nodes.items[id].self;
    } else if (figure == ARC_TOTAL) {
        measure = profile->arcs.items[id].total;
        known = profile->arcs.items[id].total_known;
    } else if (figure == TOTAL || figure == TOTAL_ERROR) {
        measure = profile->functions.items[id].total;
        known = profile->functions.items[id].total_known;
    } else {
        measure = profile->functions.items[id].self;
    }
    struct amount amount = profile_amount(profile, measure, event);
    if (!known)
        json_null(json, NULL);
    else if (figure == SELF_ERROR || figure == TOTAL_ERROR)
        json_number(json, NULL, event_error(&profile->events.items[event], amount));
    else
        json_event_value(json, NULL, &profile->events.items[event], amount.value);
}

static void write_by_event(struct json *json, const char *key, const struct profile *profile,
                           enum figure figure, size_t count)
{
    json_open(json, key, '[');
    for (uint32_t event = 0; event < profile->events.count; event++)
        JSON_COLUMN(json, NULL, id, count, write_figure(json, profile, figure, event, id));
    json_close(json, ']');
}

static void write_function_figures(struct json *json, const struct profile *profile)
{
    const struct function *rows = profile->functions.items;
    size_t count = profile->functions.count;
    json_open(json, "functions", '{');
    JSON_COLUMN(json, "calls", id, count,
                json_known_count(json, NULL, rows[id].calls, rows[id].calls_known));
    JSON_COLUMN(json, "seqs", id, count,
                json_known_count(json, NULL, rows[id].call_seqs, rows[id].seqs_known));
    write_by_event(json, "self", profile, SELF, count);
    write_by_event(json, "total", profile, TOTAL, count);
    write_by_event(json, "selfError", profile, SELF_ERROR, count);
    write_by_event(json, "totalError", profile, TOTAL_ERROR, count);
    json_close(json, '}');
}

static uint64_t whole_of(const struct event *event)
{
    return event->total.value - event->overhead.value - event->left_out.value;
}

static uint64_t samples_of(const struct event *event)
{
    return event->total.hits - event->overhead.hits - event->left_out.hits;
}

/* An event's own figure includes the threads that a filter left out. */
static uint64_t overhead_of(const struct profile *profile, uint32_t event)
{
    if (!profile->events.items[event].left_out.hits)
        return profile->events.items[event].overhead.value;
    uint64_t sum = 0;
    for (size_t id = 0; id < profile->threads.count; id++)
        sum += profile_amount(profile, profile->threads.items[id].overhead, event).value;
    return sum;
}

static void write_node_calls(struct json *json, const struct profile *profile)
{
    const struct node *nodes = profile->nodes.items;
    if (profile->contexts.count)
        JSON_COLUMN(json, "nodeCalls", id, profile->nodes.count,
                    json_known_count(json, NULL, nodes[id].calls, nodes[id].is_context));
    else
        json_null(json, "nodeCalls");
}

void html_figures(struct json *json, const struct profile *profile)
{
    const struct event *events = profile->events.items;
    const struct arc *arcs = profile->arcs.items;
    json_open(json, "figures", '{');
    json_known_count(json, "calls", profile->summary.calls, profile->summary.calls_known);
    JSON_COLUMN(json, "whole", id, profile->events.count,
                json_event_value(json, NULL, &events[id], whole_of(&events[id])));
    JSON_COLUMN(json, "shrinkage", id, profile->events.count,
                json_event_value(json, NULL, &events[id], events[id].shrinkage));
    JSON_COLUMN(json, "overhead", id, profile->events.count,
                json_event_value(json, NULL, &events[id], overhead_of(profile, id)));
    JSON_COLUMN(json, "samples", id, profile->events.count,
                json_count(json, NULL, samples_of(&events[id])));
    write_function_figures(json, profile);
    json_open(json, "arcs", '{');
    JSON_COLUMN(json, "calls", id, profile->arcs.count,
                json_known_count(json, NULL, arcs[id].calls, arcs[id].calls_known));
    JSON_COLUMN(json, "seqs", id, profile->arcs.count,
                json_known_count(json, NULL, arcs[id].call_seqs, arcs[id].seqs_known));
    write_by_event(json, "total", profile, ARC_TOTAL, profile->arcs.count);
    json_close(json, '}');
    write_by_event(json, "nodeSelf", profile, NODE_SELF, profile->nodes.count);
    write_node_calls(json, profile);
    json_close(json, '}');
}
