/* timers.c: starts and stops each thread's sources of the sampling signal. */
#include "sources/timers/timers.h"
#include "base/settings.h"
#include "sample/events.h"
#include "sources/timers/signals.h"
#include "thread/thread.h"

/* The kernel's struct sigevent, whose thread id libc does not always name. */
struct timer_request {
    const struct thread *value;
    int32_t signal, how, tid;
    int32_t unused[11];
};

static uint64_t chosen_period; /* By cprof_with_sampling, or 0. */
static bool given_up;

uint64_t sampler_period(void)
{
    const uint64_t chosen = load_relaxed(&chosen_period);
    return chosen ? chosen : settings.periods[CPROF_EVENT_CPU];
}

static bool is_counter(enum cprof_event_kind kind)
{
    return event_type(kind)->default_period != 0;
}

bool sampler_is_wanted(void)
{
    for (enum cprof_event_kind kind = 0; kind < CPROF_EVENT_KINDS; kind++)
        if (event_wanted(kind) && is_counter(kind))
            return true;
    return event_wanted(CPROF_EVENT_CPU) && sampler_period();
}

uint64_t sampler_tick(void)
{
    static uint64_t tick;
    if (!load_relaxed(&tick)) {
        struct timespec resolution = {.tv_nsec = NS_PER_SECOND / DEFAULT_HZ};
        sys(SYS_clock_getres, CLOCK_MONOTONIC_COARSE, &resolution);
        store_relaxed(&tick, timespec_ns(resolution));
    }
    return load_relaxed(&tick);
}

static void start_timer(struct thread *thread, uint64_t period)
{
    enum { SIGNAL_TO_THREAD = 4 };
    struct thread_timers *timers = thread->timers;
    const struct timer_request request = {
        thread, settings.sampling_signal, SIGNAL_TO_THREAD, thread->tid, {0}};
    timers->has_timer =
        sys(SYS_timer_create, thread_cpu_clock(thread->tid), &request, &timers->timer) == 0;
    if (!timers->has_timer) {
        store_loss(CPROF_LOSS_TIMERS, 1);
        return;
    }
    /* A random phase gives a thread shorter than the period its fair chance of a sample. */
    const struct itimerspec times = {ns_timespec(period), ns_timespec(1 + random_u64() % period)};
    timers->timer_period = period;
    sys(SYS_timer_settime, timers->timer, 0, &times, NULL);
}

/* A CPU timer fires at most once a tick. A counter can do better, but misses system time. */
static void start_cpu(struct thread *thread)
{
    const uint64_t period = sampler_period();
    if (!period || !event_wanted(CPROF_EVENT_CPU))
        return;
    const bool counted = period < sampler_tick() && period < NS_PER_SECOND / DEFAULT_HZ &&
                         counter_open(&thread->timers->counters[CPROF_EVENT_CPU], CPROF_EVENT_CPU,
                                      period, thread->tid) == 0;
    start_timer(thread, counted ? sampler_tick() : period);
}

static void stop_cpu(struct thread_timers *timers)
{
    if (timers->has_timer)
        sys(SYS_timer_delete, timers->timer);
    timers->has_timer = false;
    counter_close(&timers->counters[CPROF_EVENT_CPU]);
}

static void start_counter(struct thread *thread, enum cprof_event_kind kind)
{
    static bool has_worked[CPROF_EVENT_KINDS];
    const int result =
        counter_open(&thread->timers->counters[kind], kind, settings.periods[kind], thread->tid);
    if (result == 0)
        store_relaxed(&has_worked[kind], true);
    else if (load_relaxed(&has_worked[kind]))
        store_loss(CPROF_LOSS_TIMERS, 1);
    else
        event_refuse(kind, counter_error_words(result), true);
}

static bool may_signal(void)
{
    return !load_relaxed(&given_up) && signals_sampling();
}

void sampler_arm(struct thread *thread)
{
    if (!thread->timers)
        publish(&thread->timers, thread_part(sizeof *thread->timers));
    if (!thread->timers) {
        store_loss(CPROF_LOSS_TIMERS, 1);
        return;
    }
    lock_acquire(&thread->timers->lock);
    thread->timers->active = true;
    if (may_signal()) {
        start_cpu(thread);
        for (enum cprof_event_kind kind = 0; kind < CPROF_EVENT_KINDS; kind++)
            if (is_counter(kind) && event_available(kind))
                start_counter(thread, kind);
    }
    lock_release(&thread->timers->lock);
}

void sampler_disarm(struct thread *thread)
{
    if (!load_published(&thread->timers))
        return;
    lock_acquire(&thread->timers->lock);
    thread->timers->active = false;
    stop_cpu(thread->timers);
    for (enum cprof_event_kind kind = 0; kind < CPROF_EVENT_KINDS; kind++)
        counter_close(&thread->timers->counters[kind]);
    lock_release(&thread->timers->lock);
}

void sampler_set_period(uint64_t period)
{
    if (period == sampler_period())
        return;
    store_relaxed(&chosen_period, period);
    for (struct thread *thread = threads_first(); thread; thread = thread->next) {
        if (!load_published(&thread->timers))
            continue;
        lock_acquire(&thread->timers->lock);
        stop_cpu(thread->timers);
        if (thread->timers->active && may_signal())
            start_cpu(thread);
        lock_release(&thread->timers->lock);
    }
}

void sampler_give_up(void)
{
    store_relaxed(&given_up, true);
    store_loss(CPROF_LOSS_SIGNAL_TAKEN, 1);
    for (struct thread *thread = threads_first(); thread; thread = thread->next)
        sampler_disarm(thread);
}

void timers_begin(void)
{
    if (given_up)
        store_loss(CPROF_LOSS_SIGNAL_TAKEN, 1);
}

void sampler_unblock(void)
{
    signals_change(SIG_UNBLOCK, signal_bit(settings.sampling_signal));
}
