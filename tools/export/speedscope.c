/* speedscope.c: a "sampled" profile for each thread and event, with its stacks in the order that
 * they were seen. The format is https://www.speedscope.app/file-format-schema.json. */
#include "export/formats.h"
#include "export/json_writer.h"
#include "export/stacks.h"
#include "view/header.h"

#include <inttypes.h>

/* A stack and its weight. */
struct entry {
    uint32_t event, thread, node;
    uint64_t value;
    size_t order;
};

struct writer {
    struct json json;
    const struct request *request;
    ARRAY(struct entry) entries;
    ARRAY(uint32_t) path;
};

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    if (a->event != b->event)
        return COMPARE(a->event, b->event);
    return a->thread != b->thread ? COMPARE(a->thread, b->thread) : COMPARE(a->order, b->order);
}

/* An event without a timeline gives its samples in no order. */
static void gather(struct writer *writer)
{
    const struct profile *profile = writer->request->profile;
    const struct frame *frames = profile->frames.items;
    bool *kept = stacks_kept(writer->request), is_timed[PROFILE_EVENTS_MAX] = {0};
    bool lacks_order = false;
    for (size_t i = 0; i < profile->moments.count; i++) {
        const struct moment *moment = &profile->moments.items[i];
        is_timed[moment->event] = true;
        if (moment->frame != NO_ID && frames[moment->frame].node != NO_ID &&
            kept[frames[moment->frame].node])
            array_push(&writer->entries,
                       (struct entry){moment->event, moment->thread, frames[moment->frame].node,
                                      moment->value, i});
    }
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct sample *sample = &profile->samples.items[i];
        const uint32_t node = frames[sample->frame].node;
        if (is_timed[sample->event] || !kept[node] || sample->amount.value > INT64_MAX)
            continue;
        array_push(&writer->entries,
                   (struct entry){sample->event, sample->thread, node, sample->amount.value, node});
        lacks_order |= !profile->events.items[sample->event].exact;
    }
    if (lacks_order)
        writer->request->warn("the profile has no timeline, so its samples are in no order");
    array_sort(&writer->entries, compare_entries);
    free(kept);
}

static void write_stack(struct writer *writer, uint32_t node)
{
    const struct node *nodes = writer->request->profile->nodes.items;
    for (; node != NO_ID; node = nodes[node].parent)
        array_push(&writer->path, nodes[node].function);
    json_open(&writer->json, NULL, '[');
    while (writer->path.count)
        json_count(&writer->json, NULL, writer->path.items[--writer->path.count]);
    json_close(&writer->json, ']');
}

static void write_name(struct json *json, const struct profile *profile, const struct entry *entry)
{
    const struct thread *thread = &profile->threads.items[entry->thread];
    struct output name = {0};
    put_format(&name, "%s: %s", profile->events.items[entry->event].name, thread->name);
    if (thread->tid)
        put_format(&name, " (%" PRIu32 ")", thread->tid);
    json_string(json, "name", output_text(&name));
    output_free(&name);
}

static void write_profile(struct writer *writer, const struct entry *first, const struct entry *end)
{
    struct json *json = &writer->json;
    const struct event *event = &writer->request->profile->events.items[first->event];
    uint64_t sum = 0;
    json_open(json, NULL, '{');
    json_string(json, "type", "sampled");
    write_name(json, writer->request->profile, first);
    json_string(json, "unit",
                event->is_time                  ? "nanoseconds"
                : !strcmp(event->unit, "bytes") ? "bytes"
                                                : "none");
    json_open(json, "samples", '[');
    for (const struct entry *entry = first; entry < end; entry++)
        write_stack(writer, entry->node);
    json_close(json, ']');
    json_open(json, "weights", '[');
    for (const struct entry *entry = first; entry < end; sum += entry++->value)
        json_count(json, NULL, entry->value);
    json_close(json, ']');
    json_count(json, "startValue", 0);
    json_count(json, "endValue", sum);
    json_close(json, '}');
}

static void write_frames(struct json *json, const struct request *request)
{
    json_open(json, "shared", '{');
    json_open(json, "frames", '[');
    for (size_t id = 0; id < request->profile->functions.count; id++) {
        const struct function *function = &request->profile->functions.items[id];
        json_open(json, NULL, '{');
        json_string(json, "name", request->labels[id]);
        if (function->file) {
            json_string(json, "file", function->file);
            json_count(json, "line", function->line);
        }
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

bool write_speedscope(struct output *out, const struct request *request, struct error *error)
{
    struct writer writer = {{out, .compact = true}, .request = request};
    gather(&writer);
    if (!writer.entries.count)
        return fail(error, "a speedscope file is made of samples, and there are none to show; for "
                           "counts, try --format dot");
    struct output command = {0};
    put_command(&command, request->profile);
    json_open(&writer.json, NULL, '{');
    json_string(&writer.json, "$schema", "https://www.speedscope.app/file-format-schema.json");
    json_string(&writer.json, "exporter", "cprof@" CPROF_VERSION);
    json_string(&writer.json, "name", output_text(&command));
    write_frames(&writer.json, request);
    json_open(&writer.json, "profiles", '[');
    const struct entry *first = writer.entries.items, *last = first + writer.entries.count;
    for (const struct entry *end = first; first < last; first = end) {
        while (end < last && end->event == first->event && end->thread == first->thread)
            end++;
        write_profile(&writer, first, end);
    }
    json_close(&writer.json, ']');
    json_close(&writer.json, '}');
    put_char(out, '\n');
    output_free(&command);
    array_free(&writer.entries);
    array_free(&writer.path);
    return true;
}
