#include "sources/wall/wall.h"

#include <pthread.h>
#include <sys/prctl.h>

#include "base/descriptors.h"
#include "base/recording.h"
#include "base/settings.h"
#include "sample/events.h"
#include "sample/unsampled.h"
#include "sources/wall/visit.h"
#include "thread/clocks.h"

enum {
    BATCH =
        16, /* Threads visited under one holding of the lock, which a thread's exit waits for. */
    /* With many threads, rounds are spaced out to at least this many times their cost. */
    REST_FACTOR = 36,
};

static struct wall {
    struct lock lock;
    bool started, may_detach;
    pthread_t sampler;
} wall RESET_ON_FORK;

static bool is_wanted(void)
{
    return event_wanted(CPROF_EVENT_WALL) && settings.periods[CPROF_EVENT_WALL];
}

/* The sampler may be reading the stack that is about to be freed. */
static void on_thread_finished(struct thread *finished)
{
    lock_acquire(&wall.lock);
    wall_forget(finished);
    lock_release(&wall.lock);
}

/* False once no thread is left to sample. */
static bool visit_threads(uint64_t now_ns, uint64_t elapsed)
{
    bool any = false;
    for (struct thread *thread = threads_first(); thread;) {
        lock_acquire(&wall.lock);
        for (unsigned i = 0; thread && i < BATCH; i++, thread = thread->next) {
            const bool alive = !load_published(&thread->finished);
            if (alive && !is_paused())
                wall_visit(thread, now_ns, elapsed);
            any |= alive;
        }
        lock_release(&wall.lock);
    }
    return any;
}

static void sample_until_alone(void)
{
    const uint64_t period = settings.periods[CPROF_EVENT_WALL];
    /* It must not be what keeps the process alive; but a thread may be just about to register. */
    const uint64_t patience = NS_PER_SECOND / 10;
    uint64_t sampled_until = clock_ns(CLOCK_MONOTONIC), used = 0, usual_cost = 0;
    for (uint64_t idle = 0; idle < patience;) {
        /* Random intervals, so that a program with a period of its own cannot stay in step. */
        const uint64_t mean = usual_cost * REST_FACTOR > period ? usual_cost * REST_FACTOR : period;
        const struct timespec due = ns_timespec(sampled_until + mean / 2 + random_u64() % mean);
        const long error = sys(SYS_clock_nanosleep, CLOCK_MONOTONIC, TIMER_ABSTIME, &due);
        if (error && error != -EINTR)
            return;
        if (__atomic_exchange_n(&wall.may_detach, false, __ATOMIC_ACQUIRE))
            descriptors_detach();
        const uint64_t elapsed = clock_ns(CLOCK_MONOTONIC) - sampled_until;
        sampled_until += elapsed;
        idle = visit_threads(sampled_until, elapsed) ? 0 : idle + elapsed;
        clocks_update();
        const uint64_t cost = clock_ns(CLOCK_THREAD_CPUTIME_ID) - used;
        unsampled_add(CPROF_EVENT_CPU, CPROF_CAUSE_WALL_THREAD, cost);
        used += cost;
        usual_cost = (15 * usual_cost + cost) / 16;
    }
}

/* The sampler opens files, so it has a descriptor table of its own. It must then not be the last
 * thread to exit, and a second thread is there only to outlive it. */
void *wall_thread(void *sampler)
{
    sys(SYS_prctl, PR_SET_NAME, "cprof-wall");
    /* libc leaves its own signals out of this: setuid waits for every thread to take one. */
    sigset_t programs_signals;
    sigfillset(&programs_signals);
    pthread_sigmask(SIG_SETMASK, &programs_signals, NULL);
    if (sampler)
        pthread_join(*(const pthread_t *)sampler, NULL);
    else
        sample_until_alone();
    return NULL;
}

void wall_start(void)
{
    if (!is_wanted() || wall.started)
        return;
    static struct thread_watcher watcher = {.finished = on_thread_finished};
    if (!fork_depth)
        threads_watch(&watcher);
    pthread_t thread;
    const signal_mask saved = signals_block(); /* The program's signals are not for this thread. */
    const bool started = pthread_create(&wall.sampler, NULL, wall_thread, NULL) == 0;
    if (started && pthread_create(&thread, NULL, wall_thread, &wall.sampler) == 0) {
        pthread_detach(thread);
        publish(&wall.may_detach, true);
    }
    signals_restore(saved);
    if (!started) {
        event_refuse(CPROF_EVENT_WALL, "its thread could not be started", true);
        return;
    }
    store_relaxed(&wall.started, true);
}
