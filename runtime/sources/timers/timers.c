#include "sources/timers/timers.h"

#include <errno.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include "base/settings.h"
#include "sample/events.h"
#include "sample/unsampled.h"
#include "sources/timers/masks.h"
#include "sources/timers/signal_stack.h"
#include "thread/thread.h"

/* The kernel's struct sigevent, whose thread id libc does not always name. */
struct timer_request {
    const char *value;
    int32_t signal, how, tid;
    int32_t unused[11];
};

static signal_action *sample_handler;
static uint64_t chosen_period; /* By cprof_with_sampling, or 0. */
static bool stopped;
static enum cprof_cause stop_cause;

/* They also tell `wall` where a running thread is. */
static bool needs_cpu_samples(void)
{
    return event_wanted(CPROF_EVENT_CPU) || event_wanted(CPROF_EVENT_WALL);
}

uint64_t sampler_period(void)
{
    const uint64_t chosen = load_relaxed(&chosen_period);
    return chosen ? chosen : settings.periods[CPROF_EVENT_CPU];
}

uint64_t sampler_tick(void)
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

struct cpu_clocks timers_read_clocks(const struct thread *thread)
{
    /* The low bits of a CPU clock's id say which it is. */
    enum { TICKED = 0, TICKED_IN_USER = 1, WHICH = 3 };
    const clockid_t used = thread_cpu_clock(thread->tid), other = used & ~WHICH;
    const bool has_counter = thread->timers->counters[CPROF_EVENT_CPU].ring_count;
    return (struct cpu_clocks){clock_ns(used), clock_ns(other | TICKED),
                               has_counter ? clock_ns(other | TICKED_IN_USER) : 0};
}

uint64_t timers_new_sleeps(struct thread_timers *timers)
{
    struct rusage usage = {.ru_nvcsw = (long)timers->sleeps};
    sys(SYS_getrusage, RUSAGE_THREAD, &usage);
    const uint64_t sleeps = (uint64_t)usage.ru_nvcsw - timers->sleeps;
    timers->sleeps += sleeps;
    return sleeps;
}

static void set_timer(int timer, uint64_t first, uint64_t interval)
{
    const struct itimerspec times = {ns_timespec(interval), ns_timespec(first)};
    sys(SYS_timer_settime, timer, 0, &times, NULL);
}

void timers_jitter(const struct thread_timers *timers)
{
    /* It fires at the first tick after it is due, half a tick late on average. */
    const uint64_t tick = sampler_tick(), period = timers->period;
    if (period > tick)
        set_timer(timers->timer, (period - tick) / 2 + 1 + random_u64() % period, period);
}

static void set_period(struct thread *thread, uint64_t period)
{
    struct thread_timers *timers = thread->timers;
    const uint64_t tick = sampler_tick();
    timers->period = period > tick ? period : tick;
    /* A random phase gives a thread shorter than the period its fair chance of a sample. At the
     * rate of the ticks, the timer is always due, so that every one of them is a sample. */
    if (period > tick)
        set_timer(timers->timer, 1 + random_u64() % period, period);
    else
        set_timer(timers->timer, tick / 64, tick / 64);
    timers->at_timer = timers_read_clocks(thread);
    timers->used_at_overflow = timers->at_timer.used;
}

static void restart_all(void);

/* If the program has SIGURG, counters make do with the timers' signal. */
static int counter_signal(void)
{
    if (settings.toggle_signal != SIGURG &&
        signals_claim(CLAIM_COUNTERS, SIGURG, sample_handler, restart_all))
        return SIGURG;
    return settings.sampling_signal < SIGRTMIN ? settings.sampling_signal : 0;
}

static int open_counter(struct thread *thread, enum cprof_event_kind kind, uint64_t period)
{
    const struct counter_request request = {kind, period, sampler_tick(), thread->tid,
                                            counter_signal()};
    return request.signal ? counter_open(&thread->timers->counters[kind], &request) : -EADDRINUSE;
}

/* Beside a counter, which sees only user time, the timer is there for time in the kernel. */
static bool open_cpu_counter(struct thread *thread)
{
    thread->timers->tried_counter = true;
    const int error = open_counter(thread, CPROF_EVENT_CPU, sampler_period());
    if (error)
        unsampled_no_counter(CPROF_EVENT_CPU, error);
    else
        set_period(thread, sampler_tick());
    return !error;
}

void timers_try_counter(struct thread *thread)
{
    if (thread->timers->tried_counter)
        return;
    /* Nobody asked for perf_event_open, and a filter may answer it by killing the process. */
    thread->timers->tried_counter = true;
    if (sys(SYS_prctl, PR_GET_SECCOMP) != 0)
        unsampled_no_counter(CPROF_EVENT_CPU, -EFILTERED);
    else
        open_cpu_counter(thread);
}

static void start_cpu(struct thread *thread)
{
    enum { SIGNAL_TO_THREAD = 4 };
    struct thread_timers *timers = thread->timers;
    const uint64_t period = needs_cpu_samples() ? sampler_period() : 0;
    const struct timer_request request = {
        &timer_mark, settings.sampling_signal, SIGNAL_TO_THREAD, thread->tid, {0}};
    timers->idle_cause = CPROF_CAUSE_TURNED_OFF;
    if (!period)
        return;
    const long error =
        sys(SYS_timer_create, thread_cpu_clock(thread->tid), &request, &timers->timer);
    if (error) {
        timers->idle_cause = error == -EAGAIN ? CPROF_CAUSE_NO_TIMER : CPROF_CAUSE_SANDBOX;
        store_loss(CPROF_LOSS_TIMERS, 1);
        return;
    }
    timers->has_timer = true;
    timers->has_fired = timers->tried_counter = false;
    if (period > sampler_tick() || period >= NS_PER_SECOND / DEFAULT_HZ ||
        !open_cpu_counter(thread))
        set_period(thread, period);
}

static enum cprof_cause why_unsampled(struct thread *thread, struct cpu_clocks now)
{
    struct thread_timers *timers = thread->timers;
    if (!timers->has_timer)
        return timers->idle_cause;
    const uint64_t tick = sampler_tick();
    const uint64_t due = timers->period > tick ? 2 * timers->period : 0;
    if (now.ticked - timers->at_timer.ticked >= due + tick)
        return CPROF_CAUSE_SIGNAL_BLOCKED; /* The timer has fired, and the handler has not run. */
    if (ledger_balance(&timers->ledger, now.used) <= 2 * timers->period + UNLIKELY_TICKS * tick)
        return CPROF_CAUSE_THREAD_ENDED;
    return timers->counters[CPROF_EVENT_CPU].ring_count ? CPROF_CAUSE_IN_KERNEL
                                                        : CPROF_CAUSE_BETWEEN_TICKS;
}

static void settle_cpu(struct thread *thread)
{
    if (!event_wanted(CPROF_EVENT_CPU))
        return;
    const struct cpu_clocks now = timers_read_clocks(thread);
    const enum cprof_cause cause = why_unsampled(thread, now);
    unsampled_add(CPROF_EVENT_CPU, cause, ledger_take_all(&thread->timers->ledger, now.used));
}

static void stop_cpu(struct thread *thread)
{
    struct thread_timers *timers = thread->timers;
    settle_cpu(thread);
    if (timers->has_timer)
        sys(SYS_timer_delete, timers->timer);
    timers->has_timer = false;
    counter_close(&timers->counters[CPROF_EVENT_CPU]);
}

static bool is_counter(enum cprof_event_kind kind)
{
    return event_type(kind)->default_period != 0;
}

static void start_counter(struct thread *thread, enum cprof_event_kind kind)
{
    static bool has_worked[CPROF_EVENT_KINDS];
    const int error = open_counter(thread, kind, settings.periods[kind]);
    if (!error)
        store_relaxed(&has_worked[kind], true);
    else if (load_relaxed(&has_worked[kind]))
        unsampled_no_counter(kind, error);
    else
        event_refuse(kind, counter_error_words(error), true);
}

static void stop_counter(struct counter *counter)
{
    for (struct ring *ring = counter->rings; ring < counter->rings + counter->ring_count; ring++) {
        const uint64_t handled = ring->overflows;
        while (ring_next(ring, &(struct overflow){0})) {
        }
        unsampled_add(counter->request.kind, CPROF_CAUSE_SIGNAL_BLOCKED,
                      (ring->overflows - handled) * ring->period);
    }
    counter_close(counter);
}

static void start(struct thread *thread)
{
    struct thread_timers *timers = thread->timers;
    const bool is_stopped = load_published(&stopped);
    timers->running = !is_stopped && !timers->muted && signals_sampling();
    timers->idle_cause = is_stopped      ? stop_cause
                         : timers->muted ? CPROF_CAUSE_SIGNAL_BLOCKED
                                         : CPROF_CAUSE_TURNED_OFF;
    if (!timers->running)
        return;
    start_cpu(thread);
    for (enum cprof_event_kind kind = 0; kind < CPROF_EVENT_KINDS; kind++)
        if (is_counter(kind) && event_available(kind))
            start_counter(thread, kind);
}

static void stop(struct thread *thread)
{
    stop_cpu(thread);
    for (enum cprof_event_kind kind = 0; kind < CPROF_EVENT_KINDS; kind++)
        stop_counter(&thread->timers->counters[kind]);
}

static void restart(struct thread *thread)
{
    stop(thread);
    start(thread);
}

static void restart_cpu(struct thread *thread)
{
    if (!thread->timers->running) {
        restart(thread);
        return;
    }
    stop_cpu(thread);
    start_cpu(thread);
}

static void finish(struct thread *thread)
{
    stop(thread);
    thread->timers->alive = false;
}

static void change(struct thread *thread, void (*how)(struct thread *))
{
    struct thread_timers *timers = load_published(&thread->timers);
    if (!timers)
        return;
    lock_acquire(&timers->lock);
    if (timers->alive)
        how(thread);
    lock_release(&timers->lock);
}

static void change_all(void (*how)(struct thread *))
{
    for (struct thread *thread = threads_first(); thread; thread = thread->next)
        change(thread, how);
}

static void restart_all(void)
{
    change_all(restart);
}

static void thread_started(struct thread *thread)
{
    if (!thread->timers)
        publish(&thread->timers, thread_part(sizeof *thread->timers));
    struct thread_timers *timers = thread->timers;
    if (!timers)
        return;
    lock_acquire(&timers->lock);
    if (!load_relaxed(&stopped))
        timers->stack = signal_stack_adopt(timers->stack);
    timers->alive = true;
    timers->muted = false;
    timers->ledger.booked = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    timers->rhythm = (struct rhythm){0};
    timers->sleeps = 0;
    start(thread);
    lock_release(&timers->lock);
}

static void thread_finished(struct thread *thread)
{
    change(thread, finish);
}

void sampler_set_period(uint64_t period)
{
    if (period == sampler_period())
        return;
    store_relaxed(&chosen_period, period);
    change_all(restart_cpu);
}

void sampler_settle(void)
{
    change_all(settle_cpu);
}

bool sampler_mute(bool muted)
{
    struct thread *thread = this_thread;
    if (!thread || !thread->timers || thread->timers->muted == muted)
        return false;
    thread->timers->muted = muted;
    change(thread, restart);
    if (muted)
        masks_discard_samples(signals_sampling());
    return true;
}

void sampler_stop(enum cprof_cause cause)
{
    if (load_relaxed(&stopped))
        return;
    stop_cause = cause;
    publish(&stopped, true);
    restart_all();
}

static void give_up(void)
{
    store_loss(CPROF_LOSS_SIGNAL_TAKEN, 1);
    unsampled_saw_signals(signals_survey().handled | signal_bit(settings.sampling_signal), 0);
    sampler_stop(CPROF_CAUSE_SIGNAL_TAKEN);
}

bool sampler_take_signal(void)
{
    return signals_claim(CLAIM_TIMERS, settings.sampling_signal, sample_handler, give_up);
}

void timers_begin(void)
{
    unsampled_begin();
    if (stopped && stop_cause == CPROF_CAUSE_SIGNAL_TAKEN)
        store_loss(CPROF_LOSS_SIGNAL_TAKEN, 1);
}

void timers_start(signal_action *handler)
{
    static struct thread_watcher watcher = {.started = thread_started, .finished = thread_finished};
    sample_handler = handler;
    threads_watch(&watcher);
    counters_start();
    bool is_wanted = needs_cpu_samples() && sampler_period();
    for (enum cprof_event_kind kind = 0; kind < CPROF_EVENT_KINDS; kind++)
        is_wanted |= event_wanted(kind) && is_counter(kind);
    if (is_wanted && !sampler_take_signal())
        give_up();
}
