#include "profile/profile.h"

#include "base/error.h"
#include "base/square_root.h"
#include "object/object.h"
#include "profile/facts.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Ten thousand damaged files must not bury the report. */
enum { NOTES_PER_CODE = 20 };

static void free_tables(struct profile *profile)
{
    for (size_t i = 0; i < profile->objects.count; i++)
        object_close(profile->objects.items[i]);
    void *const tables[] = {
        profile->events.items,       profile->missing_events.items,
        profile->processes.items,    profile->threads.items,
        profile->images.items,       profile->image_uses.items,
        profile->functions.items,    profile->arcs.items,
        profile->sites.items,        profile->locations.items,
        profile->inlinings.items,    profile->frames.items,
        profile->nodes.items,        profile->samples.items,
        profile->notes.items,        (void *)profile->inputs.items,
        profile->amounts.items,      profile->lists.items,
        profile->thread_calls.items, (void *)profile->objects.items,
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        free(tables[i]);
    for (enum fact_kind kind = 0; kind < FACT_KINDS; kind++)
        free(fact_rows(profile, kind).items);
    string_pool_free(&profile->strings);
}

void profile_free(struct profile *profile)
{
    while (profile) {
        struct profile *base = profile->base;
        free_tables(profile);
        free(profile);
        profile = base;
    }
}

void profile_note(struct profile *profile, const char *code, const char *format, ...)
{
    struct error text;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text.message, sizeof text.message, format, arguments);
    va_end(arguments);

    size_t alike = 0;
    for (size_t i = 0; i < profile->notes.count; i++) {
        const struct note *note = &profile->notes.items[i];
        if (strcmp(note->code, code) != 0)
            continue;
        if (strcmp(note->message, text.message) == 0)
            return;
        alike++;
    }
    if (alike > NOTES_PER_CODE)
        return;
    const char *message = alike < NOTES_PER_CODE ? text.message : "More such notes are left out.";
    array_push(&profile->notes, (struct note){string_intern(&profile->strings, code),
                                              string_intern(&profile->strings, message)});
}

bool profile_has_note(const struct profile *profile, const char *code)
{
    for (size_t i = 0; i < profile->notes.count; i++)
        if (strcmp(profile->notes.items[i].code, code) == 0)
            return true;
    return false;
}

void mark_shared_names(struct profile *profile)
{
    struct map names = {0};
    for (uint32_t id = 0; id < profile->functions.count; id++) {
        struct function *function = &profile->functions.items[id];
        const uint32_t first = map_intern(&names, (uintptr_t)function->name, 0, id);
        if (first != id)
            function->shares_name = profile->functions.items[first].shares_name = true;
    }
    map_free(&names);
}

double event_value(const struct event *event, uint64_t raw)
{
    /* Dividing gives 0.004, where multiplying by the scale gives 0.004000000000000001. */
    return event->is_time ? (double)raw / NS_PER_SECOND : (double)(int64_t)raw * event->scale;
}

uint64_t event_achieved_period(const struct event *event)
{
    const uint64_t own_hits = event->total.hits - event->overhead.hits;
    return own_hits ? (event->total.value - event->overhead.value) / own_hits : 0;
}

double event_error(const struct event *event, struct amount amount)
{
    return square_root(amount.variance) * event->scale;
}

uint64_t event_whole(const struct event *event)
{
    return event->total.value - event->overhead.value + event->shrinkage;
}

double event_percent(const struct event *event, uint64_t raw)
{
    const uint64_t whole = event_whole(event);
    return whole ? 100.0 * (double)(int64_t)raw / (double)whole : 0;
}

uint32_t profile_event(const struct profile *profile, const char *name)
{
    for (uint32_t id = 0; id < profile->events.count; id++)
        if (strcmp(profile->events.items[id].name, name) == 0)
            return id;
    return NO_ID;
}

const char *ending_name(enum ending ending)
{
    static const char *const names[] = {
        [ENDED_EXIT] = "exit", [ENDED_RUNNING] = "running", [ENDED_UNFINISHED] = "unfinished"};
    return names[ending];
}

const char *hook_name(unsigned bit)
{
    static const char *const names[] = {
        "instrument-functions", "pg", "pg-lean", "trace-pc", "libcalls", "patch"};
    return bit < COUNT_OF(names) ? names[bit] : NULL;
}
