/* html_stacks.c: the samples and counts from which the page sums the figures of one thread, or
 * of a range of time. */
#include "export/html_sections.h"
#include "profile/builder/builder.h"
#include "profile/heap_levels.h"

enum { STRIP_INTERVALS_MAX = 500 };

/* The page's own profile, or its base. Of a base, only functions' figures are summed. */
struct stacks {
    struct json *json;
    const struct profile *profile;
    struct line_rows *places;            /* NULL for a base. */
    uint32_t *functions;                 /* By function: its id in the page. */
    uint32_t events[PROFILE_EVENTS_MAX]; /* The same by event; NO_ID if the page lacks it. */
};

/* An arc or a node. */
static void write_own_id(const struct stacks *stacks, uint32_t id)
{
    json_id(stacks->json, NULL, stacks->places ? id : NO_ID);
}

static void write_place(const struct stacks *stacks, uint32_t function, uint32_t location)
{
    bool known = stacks->places && function != NO_ID;
    json_id(stacks->json, NULL, known ? line_row_at(stacks->places, function, location) : NO_ID);
}

static uint32_t arc_of(const struct profile *profile, uint32_t site)
{
    return site == NO_ID ? NO_ID : profile->sites.items[site].arc;
}

static void write_site_place(const struct stacks *stacks, uint32_t id)
{
    const struct site *site = &stacks->profile->sites.items[id];
    write_place(stacks, stacks->profile->arcs.items[site->arc].caller, site->location);
}

/* The line that waits for the frame. */
static void write_frame_place(const struct stacks *stacks, const struct frame *frame)
{
    if (frame->parent == NO_ID)
        json_null(stacks->json, NULL);
    else if (frame->site == NO_ID)
        write_place(stacks, stacks->profile->frames.items[frame->parent].function, NO_ID);
    else
        write_site_place(stacks, frame->site);
}

static void write_frames(const struct stacks *stacks)
{
    struct json *json = stacks->json;
    const struct profile *profile = stacks->profile;
    const struct frame *frames = profile->frames.items;
    size_t count = profile->frames.count;
    json_open(json, "frames", '{');
    JSON_COLUMN(json, "parent", id, count, json_id(json, NULL, frames[id].parent));
    JSON_COLUMN(json, "function", id, count,
                json_id(json, NULL, stacks->functions[frames[id].function]));
    JSON_COLUMN(json, "node", id, count, write_own_id(stacks, frames[id].node));
    JSON_COLUMN(json, "arc", id, count, write_own_id(stacks, arc_of(profile, frames[id].site)));
    JSON_COLUMN(json, "indirectArc", id, count,
                write_own_id(stacks, arc_of(profile, frames[id].counted_site)));
    JSON_COLUMN(json, "place", id, count, write_frame_place(stacks, &frames[id]));
    json_close(json, '}');
}

static void write_sample_place(const struct stacks *stacks, const struct sample *sample)
{
    if (sample->frame == NO_ID)
        json_null(stacks->json, NULL);
    else
        write_place(stacks, stacks->profile->frames.items[sample->frame].function,
                    sample->location);
}

static void write_samples(const struct stacks *stacks, const struct sample *samples, size_t count)
{
    struct json *json = stacks->json;
    const struct event *events = stacks->profile->events.items;
    JSON_COLUMN(json, "thread", i, count, json_id(json, NULL, samples[i].thread));
    JSON_COLUMN(json, "frame", i, count, json_id(json, NULL, samples[i].frame));
    JSON_COLUMN(json, "place", i, count, write_sample_place(stacks, &samples[i]));
    JSON_COLUMN(json, "event", i, count, json_id(json, NULL, stacks->events[samples[i].event]));
    JSON_COLUMN(json, "value", i, count,
                json_event_value(json, NULL, &events[samples[i].event], samples[i].amount.value));
    JSON_COLUMN(json, "hits", i, count, json_count(json, NULL, samples[i].amount.hits));
    JSON_COLUMN(json, "error", i, count,
                json_number(json, NULL, event_error(&events[samples[i].event], samples[i].amount)));
}

/* A site's part of call_seqs may be below zero, and JavaScript's numbers do not wrap. */
static void json_signed(struct json *json, uint64_t count)
{
    if (count <= INT64_MAX)
        json_count(json, NULL, count);
    else
        json_number(json, NULL, (double)(int64_t)count);
}

static void write_calls(const struct stacks *stacks)
{
    struct json *json = stacks->json;
    const struct profile *profile = stacks->profile;
    ARRAY(struct thread_calls) sums = {0};
    struct map index = {0};
    array_reserve(&sums, 1);
    for (size_t i = 0; i < profile->thread_calls.count; i++) {
        const struct thread_calls *part = &profile->thread_calls.items[i];
        uint32_t at = map_intern(&index, part->thread, part->site, (uint32_t)sums.count);
        if (at == sums.count) {
            array_push(&sums, *part);
            continue;
        }
        sums.items[at].calls += part->calls;
        sums.items[at].pair_seqs += part->pair_seqs;
        sums.items[at].callee_seqs += part->callee_seqs;
    }
    const struct thread_calls *rows = sums.items;
    json_open(json, "calls", '{');
    JSON_COLUMN(json, "thread", i, sums.count, json_id(json, NULL, rows[i].thread));
    JSON_COLUMN(json, "callee", i, sums.count,
                json_id(json, NULL, stacks->functions[profile->arcs.items[rows[i].arc].callee]));
    JSON_COLUMN(json, "arc", i, sums.count, write_own_id(stacks, rows[i].arc));
    JSON_COLUMN(json, "place", i, sums.count, write_site_place(stacks, rows[i].site));
    JSON_COLUMN(json, "calls", i, sums.count, json_count(json, NULL, rows[i].calls));
    JSON_COLUMN(json, "pairSeqs", i, sums.count, json_signed(json, rows[i].pair_seqs));
    JSON_COLUMN(json, "calleeSeqs", i, sums.count, json_signed(json, rows[i].callee_seqs));
    json_close(json, '}');
    map_free(&index);
    array_free(&sums);
}

static void write_contexts(const struct stacks *stacks)
{
    struct json *json = stacks->json;
    const struct context *rows = stacks->profile->contexts.items;
    size_t count = stacks->places ? stacks->profile->contexts.count : 0;
    json_open(json, "contexts", '{');
    JSON_COLUMN(json, "thread", i, count, json_id(json, NULL, rows[i].thread));
    JSON_COLUMN(json, "node", i, count,
                json_id(json, NULL, stacks->profile->frames.items[rows[i].frame].node));
    JSON_COLUMN(json, "calls", i, count, json_count(json, NULL, rows[i].calls));
    json_close(json, '}');
}

static void write_stacks(const struct stacks *stacks)
{
    struct json *json = stacks->json;
    const struct profile *profile = stacks->profile;
    json_open(json, "stacks", '{');
    write_frames(stacks);
    json_open(json, "samples", '{');
    write_samples(stacks, profile->samples.items, profile->samples.count);
    json_close(json, '}');
    if (profile->thread_calls.count && !profile->pooled_threads.count)
        write_calls(stacks);
    else
        json_null(json, "calls");
    write_contexts(stacks);
    json_close(json, '}');
}

static void json_seconds(struct json *json, const char *key, uint64_t ns)
{
    json_number(json, key, (double)ns / NS_PER_SECOND);
}

static void write_heap(struct json *json, const struct profile *profile)
{
    struct heap_steps heap = heap_over_time(profile);
    const struct heap_step *steps = heap.steps.items;
    json_open(json, "heap", '{');
    JSON_COLUMN(json, "from", i, heap.steps.count, json_seconds(json, NULL, steps[i].from_ns));
    JSON_COLUMN(json, "bytes", i, heap.steps.count, json_count(json, NULL, steps[i].bytes));
    json_close(json, '}');
    array_free(&heap.steps);
}

static void write_timeline(const struct stacks *stacks)
{
    struct json *json = stacks->json;
    const struct profile *profile = stacks->profile;
    const struct moment *moments = profile->moments.items;
    size_t count = profile->moments.count;
    struct sample *samples = allocate(count, sizeof *samples);
    for (size_t i = 0; i < count; i++)
        samples[i] =
            (struct sample){moments[i].thread, moments[i].frame, moments[i].location,
                            moments[i].event, sampled_amount(moments[i].hits, moments[i].value)};
    struct time_range range = timeline_range(profile);
    json_open(json, "timeline", '{');
    json_seconds(json, "from", range.from);
    json_seconds(json, "to", range.to);
    json_seconds(json, "interval", timeline_interval(profile, STRIP_INTERVALS_MAX));
    json_seconds(json, "resolution", timeline_resolution(profile));
    write_heap(json, profile);
    json_open(json, "moments", '{');
    write_samples(stacks, samples, count);
    JSON_COLUMN(json, "start", i, count, json_seconds(json, NULL, moments[i].start_ns));
    JSON_COLUMN(json, "end", i, count, json_seconds(json, NULL, moments[i].end_ns));
    json_close(json, '}');
    json_close(json, '}');
    free(samples);
}

/* Borrowed time belongs to the threads of another run. */
static bool can_choose_thread(const struct profile *profile)
{
    return profile->threads.count > 1 && !profile->summary.time_is_borrowed;
}

void html_stacks(struct json *json, const struct profile *profile, struct line_rows *places)
{
    /* The same seconds of two runs need not hold the same work. */
    bool has_timeline = profile->moments.count && !profile->base;
    json_bool(json, "byThread", can_choose_thread(profile));
    if (!has_timeline)
        json_null(json, "timeline");
    if (!can_choose_thread(profile) && !has_timeline) {
        json_null(json, "stacks");
        return;
    }
    struct stacks stacks = {json, profile, places,
                            .functions = allocate(profile->functions.count, sizeof(uint32_t))};
    for (uint32_t id = 0; id < profile->functions.count; id++)
        stacks.functions[id] = id;
    for (uint32_t id = 0; id < profile->events.count; id++)
        stacks.events[id] = id;
    write_stacks(&stacks);
    if (has_timeline)
        write_timeline(&stacks);
    free(stacks.functions);
}

void html_base_stacks(struct json *json, const struct profile *profile)
{
    const struct profile *base = profile->base;
    if (!can_choose_thread(profile)) {
        json_null(json, "stacks");
        return;
    }
    struct stacks stacks = {json, base,
                            .functions = allocate(base->functions.count, sizeof(uint32_t))};
    for (uint32_t id = 0; id < profile->functions.count; id++)
        if (profile->functions.items[id].base != NO_ID)
            stacks.functions[profile->functions.items[id].base] = id;
    for (uint32_t id = 0; id < base->events.count; id++)
        stacks.events[id] = profile_event(profile, base->events.items[id].name);
    write_stacks(&stacks);
    free(stacks.functions);
}
