/* html_diff.c: the page's changes from a base profile. */
#include "export/html_sections.h"
#include "profile/analysis/diff.h"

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

static void write_change_columns(struct json *json, const char *key, const struct change *changes,
                                 size_t count)
{
    json_open(json, key, '{');
    JSON_COLUMN(json, "delta", id, count,
                json_known_number(json, NULL, changes[id].delta, changes[id].known));
    JSON_COLUMN(json, "error", id, count, json_number(json, NULL, changes[id].error));
    json_close(json, '}');
}

static void write_changes(struct json *json, const char *key, const struct profile *profile,
                          enum sort_key figure, uint32_t event)
{
    size_t count = profile->functions.count;
    struct change *changes = allocate(count, sizeof *changes);
    for (uint32_t id = 0; id < count; id++)
        changes[id] = change_of(profile, figure, event, id);
    write_change_columns(json, key, changes, count);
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

/* By the newer profile's event. */
static void write_event_changes(struct json *json, const struct profile *profile)
{
    size_t count = profile->events.count;
    struct change changes[PROFILE_EVENTS_MAX];
    for (size_t id = 0; id < count; id++)
        changes[id] = diff_event(profile, id);
    write_change_columns(json, "whole", changes, count);
}

static double base_period(const struct profile *profile, uint32_t event)
{
    uint32_t id = profile->events.items[event].base;
    const struct event *theirs = id == NO_ID ? NULL : &profile->base->events.items[id];
    return theirs ? event_value(theirs, theirs->period) : 0;
}

static void write_base(struct json *json, const struct profile *profile)
{
    const struct profile *base = profile->base;
    json_open(json, "base", '{');
    json_command(json, base);
    json_visible(json, "path", base->inputs.count ? base->inputs.items[0] : "");
    JSON_COLUMN(json, "periods", id, profile->events.count,
                json_number(json, NULL, base_period(profile, id)));
    html_threads(json, base);
    html_base_stacks(json, profile);
    json_close(json, '}');
}

void html_diff(struct json *json, const struct profile *profile)
{
    if (!profile->base) {
        json_null(json, "base");
        json_null(json, "diff");
        return;
    }
    write_base(json, profile);
    const struct summary *base = &profile->base->summary;
    json_open(json, "diff", '{');
    json_known_count(json, "baseCalls", base->calls, base->calls_known);
    write_event_changes(json, profile);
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
