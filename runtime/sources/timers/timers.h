/* timers.h: a CPU timer and counters for each thread, which send it signals. See README.md. */
#pragma once
#include <signal.h>

#include "base/system.h"
#include "sample/timeline.h"
#include "sources/timers/counters.h"
#include "sources/timers/cpu_timer.h"
#include "sources/timers/signals.h"

struct thread;

struct thread_timers {
    struct lock lock; /* For all the rest: any thread may start and stop them. */
    uint8_t *stack;
    bool alive, muted, running, tried_counter;
    struct cpu_timer cpu;
    uint64_t used_at_overflow; /* Of the counter for `cpu`. */
    uint64_t last_update_ns;
    struct counter counters[CPROF_EVENT_KINDS];
    struct timeline_stream streams[CPROF_EVENT_KINDS];
};

/* Once, with the handler for the signals. */
void timers_start(signal_action *handler);
/* For each profile. */
void timers_begin(void);

/* Takes the timers' signal if that is still to do. False if the program has a handler for it. */
bool sampler_take_signal(void);

/* Of `cpu`, in nanoseconds, for all threads. 0 is off. */
uint64_t sampler_period(void);
void sampler_set_period(uint64_t period);

/* Stops every thread's timer and counters for good. */
void sampler_stop(enum cprof_cause cause);

/* Stops the calling thread's and discards its pending samples, or starts them again. Returns
 * whether that was a change. */
bool sampler_mute(bool muted);

/* What a signalfd reads cannot be filtered, so a thread that blocks one of our signals is muted if
 * any reads that. Call this with a new descriptor's signals, or with none when the mask changes. */
void sampler_avoid_signalfd(signal_mask read);

/* For the end of a process: books every thread's time since its last sample. */
void sampler_settle(void);

/* For a thread in step with the ticks: goes over to a counter, which fires between them.
 * The caller holds its lock. */
void timers_try_counter(struct thread *thread);
