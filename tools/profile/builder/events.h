/* events.h: the events that a profile can hold. */
#pragma once
#include "base/error.h"
#include "profile/profile.h"

/* Each column is fed by one kind of recorded event, from its samples' values or from their hits. */
struct event_type {
    const char *name, *unit;
    enum cprof_event_kind kind;
    bool is_time, exact, counts_hits, from_contexts, is_level, is_peak;
    bool only_blocked; /* It takes only the samples with CPROF_SAMPLE_BLOCKED. */
};

extern const struct event_type event_types[PROFILE_EVENTS_MAX];

#define EVENT_SEPARATORS ", \t\r\n"

/* Whether a word of such a list stands for `event_types[id]`. "heap" names all of its columns. */
bool event_is_named(uint32_t id, const char *word, size_t length);

/* Whether each word of a list for `load_options.events` names an event, recorded or not. */
bool check_event_names(const char *list, struct error *error);
