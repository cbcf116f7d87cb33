#include "sources/timers/handler.h"

#include <sys/auxv.h>

#include "base/recording.h"
#include "base/settings.h"
#include "modules/modules.h"
#include "sample/unsampled.h"
#include "sources/timers/masks.h"
#include "sources/timers/signal_stack.h"
#include "sources/timers/timers.h"
#include "thread/clocks.h"
#include "thread/thread.h"

enum { UPDATE_INTERVAL_NS = 3000000, LATE_TICKS = 25, LONG_WALK_STEPS = 64 };

struct interruption {
    struct thread *thread;
    struct thread_timers *timers;
    const ucontext_t *context;
    struct registers at;
    enum last_syscall last_syscall;
    bool in_runtime;
    bool is_clock_read; /* Otherwise `used_ns` is made up. */
    signal_mask blocked;
    uint64_t now_ns, used_ns; /* The monotonic clock, and the thread's CPU clock. */
};

static uintptr_t vdso_address;

static bool is_runtime_code(uintptr_t pc)
{
    return module_is_runtime_code(module_at(pc), pc);
}

static void add_sample(const struct interruption *now, const struct sample *sample)
{
    const struct cprof_sample *item =
        samples_add(&now->thread->samples[SAMPLES_OF_SIGNALS], sample);
    timeline_add(&now->timers->streams[sample->event], sample->event, item ? item->self : 0,
                 now->now_ns, sample->value);
}

static void record(const struct interruption *now, enum cprof_event_kind event, uintptr_t pc,
                   uint64_t value)
{
    if (!value || is_paused())
        return;
    struct sample_table *table = &now->thread->samples[SAMPLES_OF_SIGNALS];
    const struct shadow_stack *shadow = &lane_current(now->thread->lanes)->stack;
    const struct stack_place place = now->thread->unrecorded
                                         ? overhead_place()
                                         : stack_of_signal(table, shadow, now->context, pc);
    add_sample(now, &(struct sample){.place = place, .event = event, .value = value});
}

/* The timer cannot interrupt its own handler, whose time would so go to the program. Whenever that
 * has come to a period, the next sample pays it to overhead. Most walks take less time than it
 * would to time them. */
static void record_by_timer(const struct interruption *now, uint64_t value)
{
    struct cpu_timer *cpu = &now->timers->cpu;
    const uint64_t owed = cpu->handler_ns >= cpu->period ? cpu->handler_ns : 0;
    const uint64_t own = owed < value ? owed : value;
    cpu->handler_ns -= own;
    if (own)
        add_sample(now,
                   &(struct sample){.place = {.pc = now->at.pc, .flags = CPROF_SAMPLE_OVERHEAD},
                                    .event = CPROF_EVENT_CPU,
                                    .value = own});
    if (own == value)
        return;
    record(now, CPROF_EVENT_CPU, now->at.pc, value - own);
    if (now->thread->samples[SAMPLES_OF_SIGNALS].walker.steps.count >= LONG_WALK_STEPS) {
        const uint64_t used = clock_ns(CLOCK_THREAD_CPUTIME_ID);
        cpu->handler_ns += used > now->used_ns ? used - now->used_ns : 0;
    }
}

/* Books all but `kept` of the thread's balance as unsampled. */
static void write_off(const struct interruption *now, enum cprof_cause cause, uint64_t kept)
{
    struct ledger *ledger = &now->timers->cpu.ledger;
    const uint64_t balance = ledger_balance(ledger, now->used_ns);
    const uint64_t lost = ledger_take(ledger, now->used_ns, balance > kept ? balance - kept : 0);
    unsampled_add(CPROF_EVENT_CPU, cause, lost);
    if (cause == CPROF_CAUSE_SIGNAL_BLOCKED && !is_paused())
        store_loss(CPROF_LOSS_SIGNAL_BLOCKED, lost / now->timers->cpu.period);
}

/* Time that passed with the signal blocked must not go to whoever unblocks it. But swapcontext
 * spends most of its time in that system call, and blocks nothing. */
static bool was_blocked(const struct interruption *now)
{
    const struct cpu_timer *cpu = &now->timers->cpu;
    return now->last_syscall == SYSCALL_SIGPROCMASK && (!now->in_runtime || mask_is_programs) &&
           (unsampled_blocked_signals() & signals_sampling() ||
            ledger_balance(&cpu->ledger, now->used_ns) > LATE_TICKS * tick_ns() + cpu->period);
}

/* Many ticks with no signal mean a long system call, or else a handler that blocked it. */
static bool was_held_by_handler(const struct interruption *now, uint64_t ticked)
{
    if (ticked <= 2 * now->timers->cpu.period + LATE_TICKS * tick_ns() ||
        now->last_syscall == SYSCALL_OTHER)
        return false;
    const signal_mask blocked = signals_survey().blocked;
    unsampled_saw_signals(0, blocked);
    return blocked;
}

/* Reading a clock takes the vDSO and no system call. */
static bool polls_clock(const struct interruption *now)
{
    enum { VDSO_SIZE = 16 << 10 };
    return now->at.pc - vdso_address < VDSO_SIZE && now->last_syscall == SYSCALL_NONE &&
           module_at(now->at.pc) == module_at(vdso_address);
}

/* `used` and `ticked` are since the timer last fired. */
static void sample_by_timer(const struct interruption *now, uint64_t used, uint64_t ticked)
{
    struct thread_timers *timers = now->timers;
    const uint64_t tick = tick_ns(), period = timers->cpu.period;
    const bool was_off_processor = now->now_ns - timers->cpu.rhythm.last_ns > used + tick / 16;
    const struct beat beat = {now->now_ns,
                              tick,
                              used,
                              ticked,
                              was_off_processor ? cpu_timer_new_switches(&timers->cpu)
                                                : (struct switches){0},
                              polls_clock(now)};
    const enum rhythm_verdict verdict = rhythm_add(&timers->cpu.rhythm, &beat);
    /* A thread also misses ticks on a busy machine. Its time is then this sample's all the same. */
    const bool missed_ticks =
        beat.switches.sleeps > UNLIKELY_TICKS && used > ticked + UNLIKELY_TICKS * tick;
    if (missed_ticks)
        write_off(now, CPROF_CAUSE_BETWEEN_TICKS, period);

    uint64_t value = ledger_take_period(&timers->cpu.ledger, now->used_ns, period);
    /* Most threads shorter than a period end unsampled. The few that are sampled stand for them. */
    if (!timers->cpu.has_fired && value < period)
        value += unsampled_take_leftovers(period - value);
    record_by_timer(now, value);
    if (verdict == RHYTHM_IN_STEP)
        unsampled_add_in_step(value);
    if ((verdict != RHYTHM_NONE || missed_ticks) &&
        (hidden_signals || !(now->blocked & signal_bit(SIGURG))))
        timers_try_counter(now->thread);
    cpu_timer_jitter(&timers->cpu);
}

/* The counter's overflows in the kernel are dropped, which leaves their time in the ledger. It goes
 * to the next tick that finds the thread there, at the instruction that the kernel returns to.
 * Overflows are dropped too while the runtime blocks signals for long, and that time is its own. */
static void sample_kernel_time(const struct interruption *now, bool ticked_in_kernel)
{
    struct thread_timers *timers = now->timers;
    const struct counter *counter = &timers->counters[CPROF_EVENT_CPU];
    const uint64_t balance = ledger_balance(&timers->cpu.ledger, now->used_ns);
    const uint64_t next_overflows =
        (now->used_ns - timers->used_at_overflow) % counter->rings->period;
    const bool held_by_runtime = now->in_runtime && now->last_syscall == SYSCALL_SIGPROCMASK;
    if (now->blocked & signal_bit(counter->request.signal))
        write_off(now, CPROF_CAUSE_SIGNAL_BLOCKED, 0);
    else if (!ticked_in_kernel && !held_by_runtime)
        write_off(now, CPROF_CAUSE_IN_KERNEL, counter->rings->period + UNLIKELY_TICKS * tick_ns());
    else if (balance > next_overflows)
        record(now, CPROF_EVENT_CPU, now->at.pc,
               ledger_take(&timers->cpu.ledger, now->used_ns, balance - next_overflows));
}

static void take_timer(const struct interruption *now, struct cpu_clocks clocks)
{
    struct thread_timers *timers = now->timers;
    const struct cpu_clocks last = timers->cpu.last;
    const uint64_t ticked = clocks.ticked - last.ticked;
    timers->cpu.last = clocks;
    if (is_paused() || was_blocked(now)) {
        write_off(now, CPROF_CAUSE_SIGNAL_BLOCKED, 0);
        return;
    }
    if (was_held_by_handler(now, ticked))
        write_off(now, CPROF_CAUSE_SIGNAL_BLOCKED, timers->cpu.period);
    if (timers->counters[CPROF_EVENT_CPU].ring_count)
        sample_kernel_time(now, ticked > clocks.ticked_in_user - last.ticked_in_user);
    else
        sample_by_timer(now, clocks.used - last.used, ticked);
    timers->cpu.has_fired = true;
}

static void take_cpu_overflow(const struct interruption *now, const struct overflow *overflow,
                              uint64_t period, bool blocked)
{
    struct thread_timers *timers = now->timers;
    timers->used_at_overflow = now->used_ns;
    if (blocked || is_paused())
        write_off(now, CPROF_CAUSE_SIGNAL_BLOCKED, 0);
    else if (overflow->after_throttle)
        write_off(now, CPROF_CAUSE_THROTTLED, period);
    record(now, CPROF_EVENT_CPU, overflow->pc,
           ledger_take(&timers->cpu.ledger, now->used_ns, period));
}

static void take_ring(const struct interruption *now, const struct counter *counter,
                      struct ring *ring)
{
    const enum cprof_event_kind kind = counter->request.kind;
    const bool blocked = was_blocked(now) || now->blocked & signal_bit(counter->request.signal);
    for (bool found = true; found;) {
        struct overflow overflow;
        found = ring_next(ring, &overflow);
        overflow.pc = overflow.pc ? overflow.pc : now->at.pc;
        /* A ring fills only while its signal is blocked. */
        const uint64_t dropped = overflow.lost + (found && blocked);
        if (kind == CPROF_EVENT_CPU && found) {
            take_cpu_overflow(now, &overflow, ring->period, blocked);
        } else if (kind != CPROF_EVENT_CPU) {
            unsampled_add(kind, CPROF_CAUSE_SIGNAL_BLOCKED, dropped * ring->period);
            record(now, kind, overflow.pc, found && !blocked ? ring->period : 0);
        }
    }
}

static void take_counters(const struct interruption *now)
{
    for (enum cprof_event_kind kind = 0; kind < CPROF_EVENT_KINDS; kind++) {
        struct counter *counter = &now->timers->counters[kind];
        for (size_t i = 0; i < counter->ring_count; i++) {
            const uint64_t before = counter->rings[i].overflows;
            take_ring(now, counter, &counter->rings[i]);
            if (counter->rings[i].overflows != before)
                counter_maintain(counter, now->used_ns);
        }
    }
}

static void take_samples(struct interruption *now, bool from_timer)
{
    struct thread_timers *timers = now->timers;
    struct cpu_clocks clocks = from_timer
                                   ? cpu_timer_clocks(&timers->cpu)
                                   : (struct cpu_clocks){.used = clock_ns(CLOCK_THREAD_CPUTIME_ID)};
    now->is_clock_read = clocks.used != 0;
    if (!clocks.used) /* A sandbox forbids reading it. */
        clocks.used =
            timers->cpu.ledger.booked + (from_timer ? timers->cpu.period : sampler_period());
    now->used_ns = clocks.used;
    take_counters(now);
    if (from_timer && timers->cpu.exists)
        take_timer(now, clocks);
}

/* So that a process that is killed, or is read while it runs, has recent times and names. */
static void update_records(const struct interruption *now)
{
    static uint64_t last_update_ns;
    if (now->now_ns - now->timers->last_update_ns < UPDATE_INTERVAL_NS)
        return;
    now->timers->last_update_ns = now->now_ns;
    thread_update_record(now->thread, now->is_clock_read ? now->used_ns : 0);
    if (now->now_ns - load_relaxed(&last_update_ns) >= UPDATE_INTERVAL_NS) {
        store_relaxed(&last_update_ns, now->now_ns);
        clocks_update_at(now->now_ns);
    }
}

/* It runs with every signal blocked, and keeps errno. */
static void on_own_stack(int number, siginfo_t *info, void *interrupted)
{
    ucontext_t *context = interrupted;
    if (!signal_is_sample(info)) {
        signals_pass_on(number, info, context);
        return;
    }
    struct thread *thread = thread_if_started();
    if (!thread || !thread->timers || lock_is_mine(&thread->timers->lock))
        return;
    masks_hide_more(context, signals_sampling());
    struct interruption now = {.thread = thread,
                               .timers = thread->timers,
                               .context = context,
                               .at = arch_registers(context),
                               .last_syscall = arch_last_syscall(context),
                               .blocked = mask_of(&context->uc_sigmask) & ~signal_bit(number),
                               .now_ns = clock_ns(CLOCK_MONOTONIC)};
    now.in_runtime = is_runtime_code(now.at.pc);
    signals_assume_blocked(true);
    lock_acquire(&now.timers->lock);
    take_samples(&now, info->si_code == SI_TIMER);
    lock_release(&now.timers->lock);
    update_records(&now);
    signals_assume_blocked(false);
}

/* This may be on a stack with next to no room. */
static void on_signal(int number, siginfo_t *info, void *context)
{
    signal_stack_run(number, info, context, on_own_stack);
}

void sampler_start(void)
{
    vdso_address = getauxval(AT_SYSINFO_EHDR);
    timers_start(on_signal);
}
