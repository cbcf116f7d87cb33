#include "process/control.h"

#include <errno.h>

#include "base/recording.h"
#include "base/settings.h"
#include "process/pause.h"
#include "sources/timers/timers.h"
#include "thread/clocks.h"
#include "thread/thread.h"

uint64_t control_call_seq(void)
{
    const struct thread *thread = thread_if_started();
    return thread ? lanes_call_seq(thread->lanes) : 0;
}

static int failure(int error)
{
    errno = error;
    return -1;
}

int control_snapshot(const char *path)
{
    if (!path || !path[0])
        return failure(path ? ENOENT : EINVAL);
    fork_notice();
    threads_update_records();
    clocks_update();
    const int result = store_snapshot(path);
    return result ? failure(-result) : 0;
}

/* Regions may overlap, in different threads; the last to end restores what the first found. */
static struct regions {
    struct lock lock;
    unsigned open;
    bool was_paused;
} regions;

static _Thread_local unsigned own_regions __attribute__((tls_model("initial-exec")));

/* Other threads' regions will never end in the child. */
static void regions_after_fork(void)
{
    regions = (struct regions){.open = own_regions, .was_paused = regions.was_paused};
}
AFTER_FORK(regions_after_fork);

static uint64_t begin_region(uint64_t period)
{
    if (period && (!event_wanted(CPROF_EVENT_CPU) || !sampler_take_signal()))
        period = 0;
    lock_acquire(&regions.lock);
    own_regions++;
    if (regions.open++ == 0)
        regions.was_paused = is_paused();
    const uint64_t before = sampler_period();
    if (period)
        sampler_set_period(period);
    set_paused(false);
    lock_release(&regions.lock);
    return before;
}

static void end_region(uint64_t period)
{
    lock_acquire(&regions.lock);
    own_regions--;
    const bool last = --regions.open == 0;
    if (last)
        set_paused(regions.was_paused);
    sampler_set_period(last ? settings.periods[CPROF_EVENT_CPU] : period);
    lock_release(&regions.lock);
}

int control_with_sampling(unsigned interval_us, void (*body)(void *), void *argument)
{
    if (!body)
        return failure(EINVAL);
    const uint64_t least = NS_PER_SECOND / MAX_HZ, period = (uint64_t)interval_us * 1000;
    thread_current();
    const uint64_t before = begin_region(period && period < least ? least : period);
    body(argument);
    fork_notice();
    end_region(before);
    return 0;
}
