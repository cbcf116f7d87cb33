/* json_timeline.c: the rows of --timeline. */
#include "export/json_sections.h"
#include "profile/analysis/intervals.h"

static void write_interval(struct json *json, const struct profile *profile,
                           const struct interval *row)
{
    const struct thread *thread = &profile->threads.items[row->thread];
    json_open(json, NULL, '{');
    json_number(json, "from", (double)row->range.from / NS_PER_SECOND);
    json_number(json, "to", (double)row->range.to / NS_PER_SECOND);
    json_count(json, "pid", profile->processes.items[thread->process].pid);
    json_known_count(json, "tid", thread->tid, thread->tid);
    json_open(json, "total", '{');
    for (size_t id = 0; id < profile->events.count; id++)
        if (!profile->events.items[id].exact)
            json_event_value(json, profile->events.items[id].name, &profile->events.items[id],
                             row->values[id]);
    json_close(json, '}');
    json_open(json, "functions", '[');
    for (size_t i = 0; i < LEADERS && row->leaders[i].value; i++) {
        json_open(json, NULL, '{');
        json_string(json, "name", profile->functions.items[row->leaders[i].function].name);
        json_event_value(json, "self", profile->events.items, row->leaders[i].value);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

static void write_heap(struct json *json, const struct intervals *intervals)
{
    json_open(json, "heap_timeline", '[');
    for (size_t i = 0; i < intervals->heap.count; i++) {
        const struct heap_interval *row = &intervals->heap.items[i];
        json_open(json, NULL, '{');
        json_number(json, "from", (double)row->range.from / NS_PER_SECOND);
        json_number(json, "to", (double)row->range.to / NS_PER_SECOND);
        json_count(json, "bytes", row->bytes);
        json_close(json, '}');
    }
    json_close(json, ']');
}

void json_timeline(struct json *json, const struct profile *profile)
{
    struct intervals intervals = timeline_intervals(profile);
    json_open(json, "timeline", '[');
    for (size_t i = 0; i < intervals.rows.count; i++)
        write_interval(json, profile, &intervals.rows.items[i]);
    json_close(json, ']');
    if (intervals.heap.count)
        write_heap(json, &intervals);
    intervals_free(&intervals);
}
