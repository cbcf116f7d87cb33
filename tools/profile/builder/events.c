/* events.c: which events there are, and the profile's column for each that was recorded. */
#include "profile/builder/events.h"

#include "profile/builder/builder_state.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#define COLUMN(...) {__VA_ARGS__},
#define TIME_COLUMNS(kind, name) COLUMN(name, "seconds", kind, .is_time = true) kind##_MORE(kind)
#define CPROF_EVENT_CPU_MORE(kind)
#define CPROF_EVENT_WALL_MORE(kind)                                                                \
    COLUMN("blocked", "seconds", kind, .is_time = true, .only_blocked = true)
#define COUNTER_COLUMNS(kind, name) COLUMN(name, "events", kind, .exact = false)
#define HEAP_COLUMNS(kind, name) kind##_COLUMNS(kind, name)
#define CPROF_EVENT_HEAP_COLUMNS(kind, name)                                                       \
    COLUMN(name "-bytes", "bytes", kind, .exact = true)                                            \
    COLUMN(name "-allocations", "allocations", kind, .exact = true, .counts_hits = true)
#define CPROF_EVENT_HEAP_LIVE_COLUMNS(kind, name)                                                  \
    COLUMN(name, "bytes", kind, .exact = true, .is_level = true)                                   \
    COLUMN("heap-peak", "bytes", kind, .exact = true, .is_peak = true)
#define COLUMNS(kind, name, form, ...) form##_COLUMNS(kind, name)

const struct event_type event_types[PROFILE_EVENTS_MAX] = {
    CPROF_EVENT_TABLE(COLUMNS) /* No run records the last two: profile_slice makes them. */
    {"calls", "calls", CPROF_EVENT_KINDS, .exact = true, .from_contexts = true},
    {"call_seqs", "calls", CPROF_EVENT_KINDS, .exact = true, .from_contexts = true}};

static struct event new_event(struct builder *builder, const struct event_type *type)
{
    return (struct event){
        .name = builder_text(builder, type->name),
        .unit = builder_text(builder, type->unit),
        .scale = type->is_time ? 1.0 / NS_PER_SECOND : 1,
        .is_time = type->is_time,
        .exact = type->exact,
        .from_contexts = type->from_contexts,
        .is_level = type->is_level,
        .is_peak = type->is_peak,
        .base = NO_ID,
    };
}

uint32_t builder_event(struct builder *builder, const char *name, uint64_t period,
                       const char *unavailable)
{
    uint32_t id = 0;
    while (id < PROFILE_EVENTS_MAX && strcmp(event_types[id].name, name) != 0)
        id++;
    if (id == PROFILE_EVENTS_MAX)
        return NO_ID;
    struct event_state *state = &builder->events[id];
    if (unavailable) {
        state->unavailable = builder_text(builder, unavailable);
        return NO_ID;
    }
    struct profile *profile = builder->profile;
    if (!state->inputs++) {
        state->column = (uint32_t)profile->events.count;
        array_push(&profile->events, new_event(builder, &event_types[id]));
    }
    struct event *event = &profile->events.items[state->column];
    state->periods_differ |= state->inputs > 1 && event->period != period;
    event->period = period > event->period ? period : event->period;
    return state->column;
}

void builder_expect(struct builder *builder, uint32_t event, uint64_t value)
{
    if (event != NO_ID)
        builder->profile->events.items[event].expected += value;
}

void builder_left_out(struct builder *builder, uint32_t event, struct amount amount)
{
    if (event != NO_ID)
        amount_add(&builder->profile->events.items[event].left_out, amount);
}

bool event_is_named(uint32_t id, const char *word, size_t length)
{
    const struct event_type *type = &event_types[id];
    const char after = strncasecmp(type->name, word, length) ? '?' : type->name[length];
    return !after || (after == '-' &&
                      (type->kind == CPROF_EVENT_HEAP || type->kind == CPROF_EVENT_HEAP_LIVE));
}

bool check_event_names(const char *list, struct error *error)
{
    while (*(list += strspn(list, EVENT_SEPARATORS))) {
        const size_t length = strcspn(list, EVENT_SEPARATORS);
        bool known = false;
        for (uint32_t id = 0; id < PROFILE_EVENTS_MAX; id++)
            known |= event_is_named(id, list, length);
        if (!known) {
            fail(error, "unknown event '%.*s'; use one of heap", (int)length, list);
            for (size_t id = 0; id < PROFILE_EVENTS_MAX; id++) {
                const size_t used = strlen(error->message);
                snprintf(error->message + used, sizeof error->message - used, ", %s",
                         event_types[id].name);
            }
            return false;
        }
        list += length;
    }
    return true;
}

/* Subtracting can leave a variance a rounding error below zero. */
static void add_to_total(struct event *event, struct amount *amount)
{
    if (event->exact || amount->variance < 0)
        amount->variance = 0;
    if (event->is_level && amount->value > INT64_MAX)
        event->shrinkage -= amount->value;
    amount_add(&event->total, *amount);
}

static void total_samples(struct builder *builder)
{
    struct profile *profile = builder->profile;
    size_t kept = 0;
    for (size_t i = 0; i < profile->samples.count; i++) {
        struct sample sample = profile->samples.items[i];
        if (!sample.amount.hits && !sample.amount.value)
            continue;
        add_to_total(&profile->events.items[sample.event], &sample.amount);
        profile->samples.items[kept++] = sample;
    }
    profile->samples.count = kept;
    for (size_t i = 0; i < builder->overheads.count; i++) {
        struct sample *sample = &builder->overheads.items[i];
        struct event *event = &profile->events.items[sample->event];
        add_to_total(event, &sample->amount);
        amount_add(&event->overhead, sample->amount);
    }
}

static void settle_column(struct builder *builder, const struct event_state *state)
{
    struct event *event = &builder->profile->events.items[state->column];
    add_to_total(event, &event->left_out);
    if (state->periods_differ && event->total.hits)
        event->period = event->total.value / event->total.hits;
    if (event->expected > INT64_MAX)
        event->expected = 0;
    if (event->expected > event->total.value)
        event->unsampled = event->expected - event->total.value;
    if (state->inputs < builder->summed_inputs)
        profile_note(builder->profile, "event-partial",
                     "Only some of the profiles recorded %s; its figures are theirs alone.",
                     event->name);
}

void settle_events(struct builder *builder)
{
    total_samples(builder);
    for (size_t type = 0; type < PROFILE_EVENTS_MAX; type++) {
        const struct event_state *state = &builder->events[type];
        if (state->inputs) {
            settle_column(builder, state);
        } else if (state->unavailable) {
            struct event event = new_event(builder, &event_types[type]);
            event.unavailable = state->unavailable;
            array_push(&builder->profile->missing_events, event);
        }
    }
}
