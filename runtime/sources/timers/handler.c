#include "sources/timers/handler.h"

#include "base/recording.h"
#include "modules/modules.h"
#include "sources/timers/signals.h"
#include "sources/timers/timers.h"
#include "stack/liveness.h"
#include "thread/clocks.h"
#include "thread/thread.h"

enum { UPDATE_INTERVAL_NS = 3000000, LATE_TICKS = 25 };

struct moment {
    struct thread *thread;
    struct registers at;
    enum last_syscall last_syscall;
    bool in_runtime;
};

static bool is_runtime_code(uintptr_t pc)
{
    return module_is_runtime_code(module_at(pc), pc);
}

static void record(const struct moment *now, enum cprof_event_kind event, uintptr_t pc,
                   uint64_t value)
{
    struct sample sample = {
        .pc = pc, .lane = lane_current(now->thread->lanes), .event = event, .value = value};
    if (stack_is_held(&sample.lane->stack) || now->in_runtime ||
        (pc != now->at.pc && is_runtime_code(pc))) {
        sample.flags = CPROF_SAMPLE_OVERHEAD;
    } else {
        sample.top = find_running(&sample.lane->stack, now->at.sp, now->at.fp);
        sample.site = sample.top ? find_pending_call(&sample.lane->stack, sample.top, &now->at) : 0;
    }
    samples_add(&now->thread->samples[MARK_SIGNAL], &sample);
}

/* Time that passed with the signal blocked must not go to whoever unblocks it. */
static bool was_blocked(const struct moment *now)
{
    return now->last_syscall == SYSCALL_SIGPROCMASK && !now->in_runtime;
}

/* A timer is also late after a long system call, and on a busy machine, where a thread can miss any
 * number of ticks. Its time is then the thread's all the same. */
static bool was_held_by_handler(const struct moment *now, uint64_t expiries)
{
    const uint64_t usual = 1 + LATE_TICKS * sampler_tick() / now->thread->timers->timer_period;
    return expiries > usual && now->last_syscall != SYSCALL_OTHER &&
           signals_handler_blocks_sampling();
}

static void take_timer(const struct moment *now, uint64_t expiries)
{
    const struct thread_timers *timers = now->thread->timers;
    const uint64_t kept = was_blocked(now) ? 0 : was_held_by_handler(now, expiries) ? 1 : expiries;
    if (kept < expiries)
        store_loss(CPROF_LOSS_SIGNAL_BLOCKED, expiries - kept);
    /* Beside a counter of user time, the timer is there for system calls. */
    if (kept && (!timers->counters[CPROF_EVENT_CPU].ring || now->last_syscall != SYSCALL_NONE))
        record(now, CPROF_EVENT_CPU, now->at.pc, kept * timers->timer_period);
}

static void take_counters(const struct moment *now, bool paused)
{
    for (enum cprof_event_kind kind = 0; kind < CPROF_EVENT_KINDS; kind++) {
        const struct counter *counter = &now->thread->timers->counters[kind];
        for (uintptr_t pc; (pc = counter_next_overflow(counter));) {
            if (!paused && was_blocked(now))
                store_loss(CPROF_LOSS_SIGNAL_BLOCKED, 1);
            else if (!paused)
                record(now, kind, pc, counter->period);
        }
    }
}

/* So that a process that is killed, or is read while it runs, has recent times and names. */
static void update_records(struct thread *thread)
{
    static uint64_t last_update_ns;
    const uint64_t now = clock_ns(CLOCK_MONOTONIC);
    if (now - thread->timers->last_update_ns < UPDATE_INTERVAL_NS)
        return;
    thread->timers->last_update_ns = now;
    thread_update_record(thread);
    if (now - load_relaxed(&last_update_ns) >= UPDATE_INTERVAL_NS) {
        store_relaxed(&last_update_ns, now);
        clocks_update();
    }
}

static bool is_our_timer(const siginfo_t *info)
{
    return info->si_code == SI_TIMER && info->si_value.sival_ptr == this_thread && this_thread;
}

/* It runs with every signal blocked, and keeps errno. */
static void on_signal(int number, siginfo_t *info, void *context)
{
    const bool from_timer = is_our_timer(info);
    if (!from_timer && info->si_code != POLL_IN && info->si_code != POLL_HUP) {
        signals_pass_on(number);
        return;
    }
    struct moment now = {thread_if_started(), arch_registers(context), arch_last_syscall(context),
                         false};
    if (!now.thread || !now.thread->timers)
        return;
    now.in_runtime = is_runtime_code(now.at.pc);
    const bool paused = is_paused();
    lock_acquire(&now.thread->timers->lock);
    if (from_timer && now.thread->timers->has_timer && !paused)
        take_timer(&now, 1 + (uint64_t)info->si_overrun);
    take_counters(&now, paused);
    lock_release(&now.thread->timers->lock);
    update_records(now.thread);
}

bool sampler_take_signal(void)
{
    return signals_take_sampling(on_signal, sampler_give_up);
}

void sampler_start(void)
{
    static struct thread_watcher watcher = {.started = sampler_arm, .finished = sampler_disarm};
    threads_watch(&watcher);
    if (sampler_is_wanted() && !sampler_take_signal())
        sampler_give_up();
}
