/* html_figures.c: the page's measurements: of all threads, by thread, and as changes. */
#include "export/html_sections.h"
#include "export/stacks.h"
#include "profile/analysis/diff.h"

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

void html_figures(struct json *json, const struct profile *profile)
{
    const struct event *events = profile->events.items;
    const struct arc *arcs = profile->arcs.items;
    json_open(json, "figures", '{');
    json_known_count(json, "calls", profile->summary.calls, profile->summary.calls_known);
    JSON_COLUMN(json, "whole", id, profile->events.count,
                json_event_value(json, NULL, &events[id],
                                 events[id].total.value - events[id].overhead.value));
    write_function_figures(json, profile);
    json_open(json, "arcs", '{');
    JSON_COLUMN(json, "calls", id, profile->arcs.count,
                json_known_count(json, NULL, arcs[id].calls, arcs[id].calls_known));
    JSON_COLUMN(json, "seqs", id, profile->arcs.count,
                json_known_count(json, NULL, arcs[id].call_seqs, arcs[id].seqs_known));
    write_by_event(json, "total", profile, ARC_TOTAL, profile->arcs.count);
    json_close(json, '}');
    write_by_event(json, "nodeSelf", profile, NODE_SELF, profile->nodes.count);
    json_close(json, '}');
}

static void write_frames(struct json *json, const struct profile *profile)
{
    const struct frame *frames = profile->frames.items;
    size_t count = profile->frames.count;
    json_open(json, "frames", '{');
    JSON_COLUMN(json, "parent", id, count, json_id(json, NULL, frames[id].parent));
    JSON_COLUMN(json, "node", id, count, json_id(json, NULL, frames[id].node));
    JSON_COLUMN(json, "arc", id, count, json_id(json, NULL, frame_arc(profile, &frames[id])));
    json_close(json, '}');
}

static void write_samples(struct json *json, const struct profile *profile)
{
    const struct sample *samples = profile->samples.items;
    const struct event *events = profile->events.items;
    size_t count = profile->samples.count;
    json_open(json, "samples", '{');
    JSON_COLUMN(json, "thread", i, count, json_id(json, NULL, samples[i].thread));
    JSON_COLUMN(json, "frame", i, count, json_id(json, NULL, samples[i].frame));
    JSON_COLUMN(json, "event", i, count, json_id(json, NULL, samples[i].event));
    JSON_COLUMN(json, "value", i, count,
                json_event_value(json, NULL, &events[samples[i].event], samples[i].amount.value));
    JSON_COLUMN(json, "error", i, count,
                json_number(json, NULL, event_error(&events[samples[i].event], samples[i].amount)));
    json_close(json, '}');
}

/* Summed here, since JavaScript's numbers do not wrap. */
static void write_thread_calls(struct json *json, const struct profile *profile)
{
    ARRAY(struct thread_calls) sums = {0};
    struct map index = {0};
    array_reserve(&sums, 1);
    for (size_t i = 0; i < profile->thread_calls.count; i++) {
        const struct thread_calls *part = &profile->thread_calls.items[i];
        uint32_t at = map_intern(&index, part->thread, part->arc, (uint32_t)sums.count);
        if (at == sums.count)
            array_push(&sums, (struct thread_calls){.thread = part->thread, .arc = part->arc});
        sums.items[at].calls += part->calls;
        sums.items[at].pair_seqs += part->pair_seqs;
        sums.items[at].callee_seqs += part->callee_seqs;
    }
    const struct thread_calls *rows = sums.items;
    json_open(json, "calls", '{');
    JSON_COLUMN(json, "thread", i, sums.count, json_id(json, NULL, rows[i].thread));
    JSON_COLUMN(json, "arc", i, sums.count, json_id(json, NULL, rows[i].arc));
    JSON_COLUMN(json, "calls", i, sums.count, json_count(json, NULL, rows[i].calls));
    JSON_COLUMN(json, "pairSeqs", i, sums.count, json_count(json, NULL, rows[i].pair_seqs));
    JSON_COLUMN(json, "calleeSeqs", i, sums.count, json_count(json, NULL, rows[i].callee_seqs));
    json_close(json, '}');
    map_free(&index);
    array_free(&sums);
}

void html_by_thread(struct json *json, const struct profile *profile)
{
    /* Borrowed time belongs to the threads of another run. */
    if (profile->threads.count < 2 || profile->summary.time_is_borrowed) {
        json_null(json, "byThread");
        return;
    }
    json_open(json, "byThread", '{');
    write_frames(json, profile);
    write_samples(json, profile);
    write_thread_calls(json, profile);
    json_close(json, '}');
}

static struct change change_of(const struct profile *profile, enum sort_key figure, uint32_t event,
                               uint32_t function)
{
    switch (figure) {
    case SORT_CALLS:
        return diff_calls(profile, function);
    case SORT_SEQS:
        return diff_call_seqs(profile, function);
    case SORT_TOTAL:
        return diff_total(profile, function, event);
    default:
        return diff_self(profile, function, event);
    }
}

static void write_changes(struct json *json, const char *key, const struct profile *profile,
                          enum sort_key figure, uint32_t event)
{
    size_t count = profile->functions.count;
    struct change *changes = allocate(count, sizeof *changes);
    for (uint32_t id = 0; id < count; id++)
        changes[id] = change_of(profile, figure, event, id);
    json_open(json, key, '{');
    JSON_COLUMN(json, "delta", id, count,
                json_known_number(json, NULL, changes[id].delta, changes[id].known));
    JSON_COLUMN(json, "significant", id, count, json_count(json, NULL, changes[id].significant));
    json_close(json, '}');
    free(changes);
}

/* Code without hooks may only have escaped sampling. */
static const char *status_of(const struct function *function)
{
    if (!function->calls_known)
        return NULL;
    if (function->vanished)
        return "gone";
    return function->base == NO_ID ? "new" : NULL;
}

void html_diff(struct json *json, const struct profile *profile)
{
    if (!profile->base) {
        json_null(json, "diff");
        return;
    }
    const struct summary *base = &profile->base->summary;
    json_open(json, "diff", '{');
    json_known_count(json, "baseCalls", base->calls, base->calls_known);
    JSON_COLUMN(json, "status", id, profile->functions.count,
                json_string(json, NULL, status_of(&profile->functions.items[id])));
    write_changes(json, "calls", profile, SORT_CALLS, 0);
    write_changes(json, "seqs", profile, SORT_SEQS, 0);
    JSON_COLUMN(json, "self", event, profile->events.count,
                write_changes(json, NULL, profile, SORT_SELF, event));
    JSON_COLUMN(json, "total", event, profile->events.count,
                write_changes(json, NULL, profile, SORT_TOTAL, event));
    json_close(json, '}');
}
