/* shared_threads.c: starts the timer of every new thread, also one that never runs a hook. */
#include <errno.h>
#include <pthread.h>
#include <threads.h>

#include "base/next.h"
#include "base/startup.h"
#include "sources/timers/masks.h"
#include "sources/timers/timers.h"
#include "sources/wall/wall.h"
#include "thread/thread.h"

struct launch {
    bool in_use;
    void *(*posix_start)(void *);
    thrd_start_t c11_start;
    void *argument;
    signal_mask hidden_signals; /* Its creator's. */
    struct launch *next;
};

/* Only added to, and claimed by a flag, so there is no lock for a fork to catch. */
static struct launch *launches;

static struct launch *claim_launch(void)
{
    fork_notice(); /* While the child still has one thread. */
    for (struct launch *launch = load_published(&launches); launch; launch = launch->next)
        if (!load_relaxed(&launch->in_use) &&
            !__atomic_exchange_n(&launch->in_use, true, __ATOMIC_ACQUIRE))
            return launch;
    enum { BATCH = SMALLEST_PAGE / sizeof(struct launch) };
    struct launch *batch = pages_map(SMALLEST_PAGE);
    if (!batch)
        return NULL;
    for (size_t i = 0; i + 1 < BATCH; i++)
        batch[i].next = &batch[i + 1];
    batch->in_use = true;
    while (!__atomic_compare_exchange_n(&launches, &batch[BATCH - 1].next, batch, true,
                                        __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {
    }
    return batch;
}

static struct launch begin(struct launch *claimed)
{
    const struct launch launch = *claimed;
    publish(&claimed->in_use, false);
    masks_start_thread(launch.hidden_signals, thread_current() ? signals_sampling() : 0);
    sampler_avoid_signalfd(0);
    return launch;
}

static void *start_posix(void *claimed)
{
    const struct launch launch = begin(claimed);
    return launch.posix_start(launch.argument);
}

static int start_c11(void *claimed)
{
    const struct launch launch = begin(claimed);
    return launch.c11_start(launch.argument);
}

WRAPPER int pthread_create(pthread_t *restrict thread, const pthread_attr_t *restrict attributes,
                           void *(*start)(void *), void *restrict argument)
{
    struct launch *launch = runtime_started && start != wall_thread ? claim_launch() : NULL;
    if (!launch)
        return NEXT(pthread_create)(thread, attributes, start, argument);
    launch->posix_start = start;
    launch->argument = argument;
    launch->hidden_signals = hidden_signals;
    const int result = NEXT(pthread_create)(thread, attributes, start_posix, launch);
    if (result != 0)
        publish(&launch->in_use, false);
    return result;
}

WRAPPER int thrd_create(thrd_t *thread, thrd_start_t start, void *argument)
{
    struct launch *launch = runtime_started ? claim_launch() : NULL;
    if (!launch)
        return NEXT(thrd_create)(thread, start, argument);
    launch->c11_start = start;
    launch->argument = argument;
    launch->hidden_signals = hidden_signals;
    const int result = NEXT(thrd_create)(thread, start_c11, launch);
    if (result != thrd_success)
        publish(&launch->in_use, false);
    return result;
}
