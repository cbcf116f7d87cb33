/* timers.h: a CPU timer and counters for each thread, which send it signals. See README.md. */
#pragma once
#include <signal.h>

#include "base/system.h"
#include "sample/timeline.h"
#include "sources/timers/counters.h"
#include "sources/timers/ledger.h"
#include "sources/timers/rhythm.h"
#include "sources/timers/signals.h"

struct thread;

/* So much CPU time does not pass by chance without a tick in it. */
enum { UNLIKELY_TICKS = 12 };

/* A thread's clocks. The kernel keeps the first exactly, and adds to the others a tick at a time.
 */
struct cpu_clocks {
    uint64_t used, ticked, ticked_in_user;
};

struct thread_timers {
    struct lock lock; /* For all the rest: any thread may start and stop them. */
    uint8_t *stack;
    bool alive, muted, running, has_timer;
    enum cprof_cause idle_cause; /* Why not `has_timer`. */
    int timer;
    uint64_t period; /* What a sample of the timer stands for. */
    struct ledger ledger;
    struct cpu_clocks at_timer; /* When it last fired, or was started. */
    bool has_fired, tried_counter;
    uint64_t used_at_overflow; /* Of the counter for `cpu`. */
    struct rhythm rhythm;
    uint64_t sleeps, last_update_ns;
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

/* For the end of a process: books every thread's time since its last sample. */
void sampler_settle(void);

/* The shortest period of a CPU timer. */
uint64_t sampler_tick(void);

/* The rest are for the handler, which holds the thread's lock. */

struct cpu_clocks timers_read_clocks(const struct thread *thread);

/* How often the calling thread has slept since this was last asked. */
uint64_t timers_new_sleeps(struct thread_timers *timers);

/* Sets the timer to a random interval, if its period is long enough to choose one. */
void timers_jitter(const struct thread_timers *timers);

/* For a thread in step with the ticks: goes over to a counter, which fires between them. */
void timers_try_counter(struct thread *thread);
