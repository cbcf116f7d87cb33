/* timers.h: a CPU timer and counters for each thread, which send it the sampling signal. */
#pragma once
#include <signal.h>

#include "base/system.h"
#include "sources/timers/counters.h"

struct thread;

struct thread_timers {
    struct lock lock; /* Any thread may change them, while the handler reads the rings. */
    bool active, has_timer;
    int timer;
    uint64_t timer_period, last_update_ns;
    struct counter counters[CPROF_EVENT_KINDS];
};

/* Whether the settings call for the sampling signal at all. */
bool sampler_is_wanted(void);

void sampler_arm(struct thread *thread);
void sampler_disarm(struct thread *thread);

/* Of `cpu`, in nanoseconds, for all threads. 0 is off. */
uint64_t sampler_period(void);
void sampler_set_period(uint64_t period);

/* The program has its own use for the signal: stops for good, and says so in the file. */
void sampler_give_up(void);

/* For each profile: a forked child's says so too. */
void timers_begin(void);

/* The shortest period of a CPU timer. */
uint64_t sampler_tick(void);

/* Unblocks the signal. A sample that fell due meanwhile counts as overhead. */
void sampler_unblock(void);
