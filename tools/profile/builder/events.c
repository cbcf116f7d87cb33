/* events.c: which events there are, and which of them become the profile's columns. */
#include "profile/builder/events.h"

#include "profile/builder/builder_state.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#define COLUMN(...) {__VA_ARGS__},
#define TIME_COLUMNS(kind, name) COLUMN(name, "seconds", kind, .is_time = true)
#define COUNTER_COLUMNS(kind, name) COLUMN(name, "events", kind, .exact = false)
#define HEAP_COLUMNS(kind, name)                                                                   \
    COLUMN(name "-bytes", "bytes", kind, .exact = true)                                            \
    COLUMN(name "-allocations", "allocations", kind, .exact = true, .counts_hits = true)
#define COLUMNS(kind, name, form, ...) form##_COLUMNS(kind, name)

const struct event_type event_types[PROFILE_EVENTS_MAX] = {CPROF_EVENT_TABLE(COLUMNS)};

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
    if (builder->role == INPUT_SUBTRACTED)
        return id;
    state->periods_differ |= state->inputs && state->period != period;
    state->period = period > state->period ? period : state->period;
    state->inputs++;
    return id;
}

void builder_expect(struct builder *builder, uint32_t event, uint64_t value)
{
    if (event != NO_ID)
        builder->events[event].expected += builder_signed(builder, value);
}

static bool is_present(const struct event_state *state)
{
    return state->inputs || state->unavailable;
}

struct event_order {
    uint32_t ids[PROFILE_EVENTS_MAX];
    size_t count;
};

static void order_add(struct event_order *order, uint32_t id)
{
    for (size_t i = 0; i < order->count; i++)
        if (order->ids[i] == id)
            return;
    order->ids[order->count++] = id;
}

/* "heap" names both of its columns. */
static bool is_named(uint32_t id, const char *word, size_t length)
{
    const struct event_type *type = &event_types[id];
    const char after = strncasecmp(type->name, word, length) ? '?' : type->name[length];
    return !after || (after == '-' && type->kind == CPROF_EVENT_HEAP);
}

static bool choose_word(struct builder *builder, struct event_order *order, const char *word,
                        size_t length)
{
    bool found = false;
    char present[256] = "";
    for (uint32_t id = 0; id < PROFILE_EVENTS_MAX; id++) {
        if (!is_present(&builder->events[id]))
            continue;
        const size_t used = strlen(present);
        snprintf(present + used, sizeof present - used, "%s%s", used ? ", " : "",
                 event_types[id].name);
        if (is_named(id, word, length)) {
            order_add(order, id);
            found = true;
        }
    }
    return found ||
           fail(&builder->failure,
                "%s: no event \"%.*s\" was recorded; it has: %s. CPROF_EVENTS chooses what a run "
                "records",
                builder->profile->inputs.items[0], (int)length, word, *present ? present : "none");
}

static const char separators[] = ", \t\r\n";

bool check_event_names(const char *list, struct error *error)
{
    while (*(list += strspn(list, separators))) {
        const size_t length = strcspn(list, separators);
        bool known = false;
        for (uint32_t id = 0; id < PROFILE_EVENTS_MAX; id++)
            known |= is_named(id, list, length);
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

static bool choose_events(struct builder *builder, struct event_order *order)
{
    const struct words lists = builder->options->events;
    for (size_t i = 0; i < lists.count; i++) {
        const char *word = lists.items[i];
        while (*(word += strspn(word, separators))) {
            const size_t length = strcspn(word, separators);
            if (!choose_word(builder, order, word, length))
                return false;
            word += length;
        }
    }
    const struct profile *other = builder->options->compared_with;
    for (uint32_t id = 0; !lists.count && id < PROFILE_EVENTS_MAX; id++)
        if (is_present(&builder->events[id]) &&
            (!other || profile_event(other, event_types[id].name) != NO_ID))
            order_add(order, id);
    return true;
}

/* Returns the column, or NO_ID for an event that no input could record. */
static uint32_t add_column(struct builder *builder, uint32_t id)
{
    struct profile *profile = builder->profile;
    const struct event_type *type = &event_types[id];
    const struct event_state *state = &builder->events[id];
    struct event event = {
        .name = builder_text(builder, type->name),
        .unit = builder_text(builder, type->unit),
        .scale = type->is_time ? 1.0 / NS_PER_SECOND : 1,
        .is_time = type->is_time,
        .exact = type->exact,
        .period = state->period,
        .expected = state->expected <= INT64_MAX ? state->expected : 0,
        .base = NO_ID,
    };
    if (!state->inputs) {
        event.unavailable = state->unavailable;
        array_push(&profile->missing_events, event);
        return NO_ID;
    }
    if (state->inputs < builder->summed_inputs)
        profile_note(profile, "event-partial",
                     "Only some of the profiles recorded %s; its figures are theirs alone.",
                     type->name);
    array_push(&profile->events, event);
    return (uint32_t)profile->events.count - 1;
}

static void total_samples(struct profile *profile, const uint32_t *columns)
{
    size_t kept = 0;
    for (size_t i = 0; i < profile->samples.count; i++) {
        struct sample sample = profile->samples.items[i];
        sample.event = columns[sample.event];
        if (sample.event == NO_ID || (!sample.amount.hits && !sample.amount.value))
            continue;
        struct event *event = &profile->events.items[sample.event];
        if (event->exact || sample.amount.variance < 0)
            sample.amount.variance = 0;
        amount_add(&event->total, sample.amount);
        if (sample.frame == NO_ID)
            amount_add(&event->overhead, sample.amount);
        if (sample.thread != NO_ID)
            profile->samples.items[kept++] = sample;
    }
    profile->samples.count = kept;
}

bool settle_events(struct builder *builder)
{
    struct profile *profile = builder->profile;
    struct event_order order = {0};
    if (!choose_events(builder, &order))
        return false;
    uint32_t columns[PROFILE_EVENTS_MAX];
    for (size_t id = 0; id < PROFILE_EVENTS_MAX; id++)
        columns[id] = NO_ID;
    for (size_t i = 0; i < order.count; i++)
        columns[order.ids[i]] = add_column(builder, order.ids[i]);
    total_samples(profile, columns);
    for (size_t id = 0; id < PROFILE_EVENTS_MAX; id++) {
        if (columns[id] == NO_ID)
            continue;
        struct event *event = &profile->events.items[columns[id]];
        if (builder->events[id].periods_differ && event->total.hits)
            event->period = event->total.value / event->total.hits;
        if (event->expected > event->total.value)
            event->unsampled = event->expected - event->total.value;
    }
    return true;
}
