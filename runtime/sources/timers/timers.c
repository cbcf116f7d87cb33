#include "sources/timers/timers.h"

#include <errno.h>
#include <sys/prctl.h>

#include "base/settings.h"
#include "sample/events.h"
#include "sample/unsampled.h"
#include "sources/timers/masks.h"
#include "sources/timers/signal_stack.h"
#include "thread/thread.h"

static signal_action *sample_handler;
static uint64_t chosen_period; /* By cprof_with_sampling, or 0. */
static bool stopped;
static enum cprof_cause stop_cause;
static signal_mask read_by_signalfd; /* A forked child keeps it, as it does the descriptors. */

uint64_t sampler_period(void)
{
    const uint64_t chosen = load_relaxed(&chosen_period);
    return chosen ? chosen : settings.periods[CPROF_EVENT_CPU];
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
    const struct counter_request request = {kind, period, tick_ns(), thread->tid, counter_signal()};
    return request.signal ? counter_open(&thread->timers->counters[kind], &request) : -EADDRINUSE;
}

/* Beside a counter, which sees only user time, the timer is there for time in the kernel. */
static bool open_cpu_counter(struct thread *thread)
{
    thread->timers->tried_counter = true;
    const int error = open_counter(thread, CPROF_EVENT_CPU, sampler_period());
    if (error) {
        unsampled_no_counter(CPROF_EVENT_CPU, error);
        return false;
    }
    cpu_timer_set(&thread->timers->cpu, tick_ns(), true);
    thread->timers->used_at_overflow = thread->timers->cpu.last.used;
    return true;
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

/* They also tell `wall` where a running thread is. */
static bool needs_cpu_samples(void)
{
    return event_wanted(CPROF_EVENT_CPU) || event_wanted(CPROF_EVENT_WALL);
}

static void start_cpu(struct thread *thread)
{
    struct thread_timers *timers = thread->timers;
    const uint64_t period = needs_cpu_samples() ? sampler_period() : 0;
    timers->cpu.idle_cause = CPROF_CAUSE_TURNED_OFF;
    timers->tried_counter = false;
    if (!period || !cpu_timer_create(&timers->cpu, settings.sampling_signal))
        return;
    if (period > tick_ns() || period >= NS_PER_SECOND / DEFAULT_HZ || !open_cpu_counter(thread))
        cpu_timer_set(&timers->cpu, period, false);
}

static void settle_cpu(struct thread *thread)
{
    cpu_timer_settle(&thread->timers->cpu);
}

static void stop_cpu(struct thread *thread)
{
    cpu_timer_delete(&thread->timers->cpu);
    counter_close(&thread->timers->counters[CPROF_EVENT_CPU]);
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
    timers->cpu.idle_cause = is_stopped      ? stop_cause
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
    /* A signalfd works only if every thread blocks what it reads. */
    timers->muted = load_relaxed(&read_by_signalfd) & signals_sampling() & ~hidden_signals;
    timers->cpu = cpu_timer_begin(thread->tid);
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

void sampler_avoid_signalfd(signal_mask read)
{
    if (read)
        or_relaxed(&read_by_signalfd, read);
    const signal_mask readable = load_relaxed(&read_by_signalfd) & signals_sampling();
    if (readable && signals_are_ours(__builtin_ctzll(readable) + 1))
        sampler_mute(signals_change(SIG_BLOCK, 0) & readable);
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
