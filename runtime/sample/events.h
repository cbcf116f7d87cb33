/* events.h: what can be sampled, and whether it is. */
#pragma once
#include <stdbool.h>

#include "cprof_format.h"

/* Lists the wanted events in the file. */
void events_record(void);

/* Marks the event unavailable in the file. The first refusal of a run also warns, if `loudly`. */
void event_refuse(enum cprof_event_kind kind, const char *reason, bool loudly);
bool event_available(enum cprof_event_kind kind);
