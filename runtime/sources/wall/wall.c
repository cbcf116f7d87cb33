#include "sources/wall/wall.h"

#include <pthread.h>
#include <sys/prctl.h>

#include "base/recording.h"
#include "base/settings.h"
#include "sample/events.h"
#include "stack/liveness.h"
#include "stack/shadow_stack.h"
#include "thread/clocks.h"
#include "thread/thread.h"

static struct wall {
    struct lock lock;
    bool started;
} wall RESET_ON_FORK;

static bool is_wanted(void)
{
    return event_wanted(CPROF_EVENT_WALL) && settings.periods[CPROF_EVENT_WALL];
}

/* The sampler may be reading the stack that is about to be freed. */
static void wait_for_sampler(struct thread *finished)
{
    (void)finished;
    lock_acquire(&wall.lock);
    lock_release(&wall.lock);
}

/* The thread may be running, so the stack read may mix two moments a few microseconds apart. Every
 * frame up to a top that was once published holds a valid arc. */
static void sample_thread(struct thread *thread, uint64_t elapsed)
{
    const struct lane *lane = thread->lanes;
    struct frame *top = find_waiting(&lane->stack, stack_top_from_outside(&lane->stack));
    if (top)
        samples_add(&thread->samples[MARK_NONE], &(struct sample){.top = top,
                                                                  .lane = lane,
                                                                  .event = CPROF_EVENT_WALL,
                                                                  .flags = CPROF_SAMPLE_NO_PC,
                                                                  .value = elapsed});
}

/* False once no thread is left to sample. */
static bool sample_threads(uint64_t elapsed)
{
    bool any = false;
    for (struct thread *thread = threads_first(); thread; thread = thread->next) {
        lock_acquire(&wall.lock);
        const bool alive = !load_relaxed(&thread->finished);
        if (alive && !is_paused())
            sample_thread(thread, elapsed);
        lock_release(&wall.lock);
        any |= alive;
    }
    return any;
}

void *wall_thread(void *unused)
{
    sys(SYS_prctl, PR_SET_NAME, "cprof-wall");
    /* libc leaves its own signals out of this: setuid waits for every thread to take one. */
    sigset_t programs_signals;
    sigfillset(&programs_signals);
    pthread_sigmask(SIG_SETMASK, &programs_signals, NULL);
    const uint64_t period = settings.periods[CPROF_EVENT_WALL];
    /* It must not be what keeps the process alive; but a thread may be just about to register. */
    const uint64_t patience = NS_PER_SECOND / 10;
    uint64_t sampled_until = clock_ns(CLOCK_MONOTONIC) - random_u64() % period;
    for (uint64_t idle = 0; idle < patience;) {
        const struct timespec due = ns_timespec(sampled_until + period);
        sys(SYS_clock_nanosleep, CLOCK_MONOTONIC, TIMER_ABSTIME, &due);
        const uint64_t elapsed = (clock_ns(CLOCK_MONOTONIC) - sampled_until) / period * period;
        if (elapsed == 0)
            continue;
        sampled_until += elapsed;
        idle = sample_threads(elapsed) ? 0 : idle + elapsed;
        if (load_relaxed(&stored_process->hooks) & (CPROF_HOOKS_INSTRUMENT | CPROF_HOOKS_PG))
            event_allow(CPROF_EVENT_WALL);
        clocks_update();
    }
    return unused;
}

void wall_start(void)
{
    if (!is_wanted() || wall.started)
        return;
    static struct thread_watcher watcher = {.finished = wait_for_sampler};
    if (!fork_depth)
        threads_watch(&watcher);
    pthread_t thread;
    const signal_mask saved = signals_block(); /* The program's signals are not for this thread. */
    const bool started = pthread_create(&thread, NULL, wall_thread, NULL) == 0;
    signals_restore(saved);
    if (!started) {
        event_refuse(CPROF_EVENT_WALL, "its thread could not be started", true);
        return;
    }
    pthread_detach(thread);
    event_refuse(CPROF_EVENT_WALL,
                 "it needs hooks; build with -finstrument-functions, or -pg without CPROF_LEAN",
                 false);
    store_relaxed(&wall.started, true);
}
