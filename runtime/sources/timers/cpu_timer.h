/* cpu_timer.h: a timer on one thread's CPU clock, and the account of that clock. */
#pragma once
#include "base/system.h"
#include "cprof_sampling.h"
#include "sources/timers/ledger.h"
#include "sources/timers/rhythm.h"

/* So much CPU time does not pass by chance without a tick in it. */
enum { UNLIKELY_TICKS = 12 };

/* A thread's clocks. The kernel keeps the first exactly, and adds to the others a tick at a time.
 */
struct cpu_clocks {
    uint64_t used, ticked, ticked_in_user;
};

struct cpu_timer {
    int32_t tid, id;
    bool exists, has_fired;
    bool beside_counter;         /* Which takes the samples in user code. */
    enum cprof_cause idle_cause; /* Why it does not exist. */
    uint64_t period;             /* What a sample stands for. */
    struct cpu_clocks last;      /* When it last fired, or was set. */
    struct ledger ledger;
    struct rhythm rhythm;
    struct switches switches;
    uint64_t handler_ns; /* Spent in long walks, and not yet sampled as overhead. */
};

/* The kernel's tick, which is the shortest period that such a timer can have. */
uint64_t tick_ns(void);

/* For the calling thread. The account starts now. */
struct cpu_timer cpu_timer_begin(int32_t tid);

/* It does not fire until it is set. */
bool cpu_timer_create(struct cpu_timer *timer, int signal);
void cpu_timer_set(struct cpu_timer *timer, uint64_t period, bool beside_counter);

/* Gives it a random interval, if its period is long enough to choose one. */
void cpu_timer_jitter(const struct cpu_timer *timer);

/* Why the time since the last sample has had none. */
enum cprof_cause cpu_timer_why_unsampled(const struct cpu_timer *timer, struct cpu_clocks now);

/* Books the time since the last sample as unsampled. Deleting does that too. */
void cpu_timer_settle(struct cpu_timer *timer);
void cpu_timer_delete(struct cpu_timer *timer);

struct cpu_clocks cpu_timer_clocks(const struct cpu_timer *timer);

/* Those of the calling thread since this was last asked. */
struct switches cpu_timer_new_switches(struct cpu_timer *timer);
