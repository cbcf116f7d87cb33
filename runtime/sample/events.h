/* events.h: what can be sampled, and whether it is. */
#pragma once
#include <stdbool.h>

#include "cprof_format.h"

struct event_type {
    const char *name;
    uint64_t default_period; /* Nonzero for a counter of perf_event_open. */
    uint64_t least_period;
    uint32_t perf_type, perf_config;
};

extern const struct event_type event_types[CPROF_EVENT_KINDS];

/* Lists the wanted events in the file. */
void events_record(void);

/* Marks the event unavailable in the file. The first refusal of a run also warns, if `loudly`. */
void event_refuse(enum cprof_event_kind kind, const char *reason, bool loudly);
void event_allow(enum cprof_event_kind kind);
bool event_available(enum cprof_event_kind kind);
