/* unsampled.h: records how much of an event no sample stands for, and why. Safe anywhere. */
#pragma once
#include "cprof_sampling.h"

/* For each profile. */
void unsampled_begin(void);

/* `amount` is in the event's unit. Nothing is recorded during a pause. */
void unsampled_add(enum cprof_event_kind kind, enum cprof_cause cause, uint64_t amount);

/* Takes up to `wanted` of the CPU time that threads had left over when they ended. */
uint64_t unsampled_take_leftovers(uint64_t wanted);

/* CPU time that was sampled, but in step with the program. */
void unsampled_add_in_step(uint64_t ns);

/* A thread has no counter for the event. `error` is -errno. */
void unsampled_no_counter(enum cprof_event_kind kind, int error);

/* Signals that would serve no better as CPROF_SIGNAL: bit n - 1 is signal n. */
void unsampled_saw_signals(uint64_t handled, uint64_t blocked);
uint64_t unsampled_blocked_signals(void);
