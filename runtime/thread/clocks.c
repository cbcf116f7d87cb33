#include "thread/clocks.h"

#include <sys/resource.h>

#include "base/fork.h"
#include "base/recording.h"
#include "file/store.h"
#include "sample/timeline.h"

static struct clocks {
    uint64_t first_wall_ns, first_cpu_ns;
    long first_waits;
    struct lock lock; /* For the next two, and the file's paused times. */
    uint64_t accounted_cpu_ns, accounted_wall_ns;
} clocks RESET_ON_FORK;

static long waits(void)
{
    struct rusage usage = {0};
    sys(SYS_getrusage, RUSAGE_SELF, &usage);
    return usage.ru_nvcsw;
}

bool clocks_saw_waits(void)
{
    return waits() > clocks.first_waits;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it overlooks atomic stores. */
static void account(clockid_t clock, uint64_t *accounted_ns, uint64_t *paused_ns)
{
    const uint64_t now = clock_ns(clock);
    if (!now)
        return;
    if (is_paused())
        store_relaxed(paused_ns, *paused_ns + now - *accounted_ns);
    *accounted_ns = now;
}

void clocks_update_pause(void)
{
    lock_acquire(&clocks.lock);
    account(CLOCK_PROCESS_CPUTIME_ID, &clocks.accounted_cpu_ns, &stored_process->paused_cpu_ns);
    account(CLOCK_MONOTONIC, &clocks.accounted_wall_ns, &stored_process->paused_ns);
    if (is_paused())
        or_relaxed(&stored_process->flags, CPROF_PROCESS_PAUSED);
    lock_release(&clocks.lock);
}

void clocks_begin(void)
{
    clocks.first_wall_ns = clocks.accounted_wall_ns = clock_ns(CLOCK_MONOTONIC);
    timeline_begin(clocks.first_wall_ns);
    clocks.first_cpu_ns = clocks.accounted_cpu_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    clocks.first_waits = waits();
    if (is_paused())
        clocks_update_pause();
}

void clocks_update(void)
{
    clocks_update_at(clock_ns(CLOCK_MONOTONIC));
}

void clocks_update_at(uint64_t wall)
{
    /* A sandbox may forbid reading either. */
    const uint64_t cpu = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    if (wall)
        store_relaxed(&stored_process->wall_ns, wall - clocks.first_wall_ns);
    if (cpu)
        store_relaxed(&stored_process->cpu_ns, cpu - clocks.first_cpu_ns);
    if (is_paused())
        clocks_update_pause();
}
