#include "sources/timers/cpu_timer.h"

#include <sys/resource.h>

#include "base/settings.h"
#include "file/store.h"
#include "sample/unsampled.h"
#include "sources/timers/masks.h"

/* The kernel's struct sigevent, whose thread id libc does not always name. */
struct timer_request {
    const char *value;
    int32_t signal, how, tid;
    int32_t unused[11];
};

uint64_t tick_ns(void)
{
    static uint64_t tick;
    if (!load_relaxed(&tick)) {
        /* Linux ticks at most 1,000 times a second, whatever an emulator says. */
        const uint64_t shortest = NS_PER_SECOND / 1000;
        struct timespec resolution = {.tv_nsec = NS_PER_SECOND / DEFAULT_HZ};
        sys(SYS_clock_getres, CLOCK_MONOTONIC_COARSE, &resolution);
        store_relaxed(&tick,
                      timespec_ns(resolution) > shortest ? timespec_ns(resolution) : shortest);
    }
    return load_relaxed(&tick);
}

struct cpu_clocks cpu_timer_clocks(const struct cpu_timer *timer)
{
    /* The low bits of a CPU clock's id say which it is. */
    enum { TICKED = 0, TICKED_IN_USER = 1, WHICH = 3 };
    const clockid_t used = thread_cpu_clock(timer->tid), other = used & ~WHICH;
    return (struct cpu_clocks){clock_ns(used), timer->exists ? clock_ns(other | TICKED) : 0,
                               timer->beside_counter ? clock_ns(other | TICKED_IN_USER) : 0};
}

struct switches cpu_timer_new_switches(struct cpu_timer *timer)
{
    const struct switches before = timer->switches;
    struct rusage usage = {0};
    if (sys(SYS_getrusage, RUSAGE_THREAD, &usage) == 0)
        timer->switches = (struct switches){(uint64_t)usage.ru_nvcsw, (uint64_t)usage.ru_nivcsw};
    return (struct switches){timer->switches.sleeps - before.sleeps,
                             timer->switches.preemptions - before.preemptions};
}

struct cpu_timer cpu_timer_begin(int32_t tid)
{
    return (struct cpu_timer){.tid = tid, .ledger = {clock_ns(CLOCK_THREAD_CPUTIME_ID)}};
}

bool cpu_timer_create(struct cpu_timer *timer, int signal)
{
    enum { SIGNAL_TO_THREAD = 4 };
    const struct timer_request request = {&timer_mark, signal, SIGNAL_TO_THREAD, timer->tid, {0}};
    const long error = sys(SYS_timer_create, thread_cpu_clock(timer->tid), &request, &timer->id);
    timer->exists = !error;
    timer->has_fired = false;
    if (error) {
        timer->idle_cause = error == -EAGAIN ? CPROF_CAUSE_NO_TIMER : CPROF_CAUSE_SANDBOX;
        store_loss(CPROF_LOSS_TIMERS, 1);
    }
    return timer->exists;
}

static void set_times(const struct cpu_timer *timer, uint64_t first, uint64_t interval)
{
    const struct itimerspec times = {ns_timespec(interval), ns_timespec(first)};
    sys(SYS_timer_settime, timer->id, 0, &times, NULL);
}

void cpu_timer_set(struct cpu_timer *timer, uint64_t period, bool beside_counter)
{
    const uint64_t tick = tick_ns();
    timer->period = period > tick ? period : tick;
    timer->beside_counter = beside_counter;
    /* A random phase gives a thread shorter than the period its fair chance of a sample. At the
     * rate of the ticks, the timer is always due, so that every one of them is a sample. */
    if (period > tick)
        set_times(timer, 1 + random_u64() % period, period);
    else
        set_times(timer, tick / 64, tick / 64);
    timer->last = cpu_timer_clocks(timer);
}

void cpu_timer_jitter(const struct cpu_timer *timer)
{
    /* It fires at the first tick after it is due, half a tick late on average. */
    const uint64_t tick = tick_ns(), period = timer->period;
    if (period > tick)
        set_times(timer, (period - tick) / 2 + 1 + random_u64() % period, period);
}

enum cprof_cause cpu_timer_why_unsampled(const struct cpu_timer *timer, struct cpu_clocks now)
{
    if (!timer->exists)
        return timer->idle_cause;
    const uint64_t tick = tick_ns();
    const uint64_t due = timer->period > tick ? 2 * timer->period : 0;
    const uint64_t balance = ledger_balance(&timer->ledger, now.used);
    /* The timer has fired, and the handler has not run. Within a period, that is as likely to be
     * the runtime's doing, since it blocks signals to get here. */
    if (now.ticked - timer->last.ticked >= due + tick && balance > timer->period)
        return CPROF_CAUSE_SIGNAL_BLOCKED;
    if (balance <= 2 * timer->period + UNLIKELY_TICKS * tick)
        return CPROF_CAUSE_THREAD_ENDED;
    return timer->beside_counter ? CPROF_CAUSE_IN_KERNEL : CPROF_CAUSE_BETWEEN_TICKS;
}

void cpu_timer_settle(struct cpu_timer *timer)
{
    const struct cpu_clocks now = cpu_timer_clocks(timer);
    const enum cprof_cause cause = cpu_timer_why_unsampled(timer, now);
    unsampled_add(CPROF_EVENT_CPU, cause, ledger_take_all(&timer->ledger, now.used));
}

void cpu_timer_delete(struct cpu_timer *timer)
{
    cpu_timer_settle(timer);
    if (timer->exists)
        sys(SYS_timer_delete, timer->id);
    timer->exists = timer->beside_counter = false;
}
