#include "process/pause.h"

#include "process/links.h"
#include "process/settings.h"
#include "process/thread.h"

static bool paused_now;
static struct pause_clock {
    struct lock lock;
    uint64_t since_cpu_ns, earlier_ns;
} pause_clock;

bool is_paused(void)
{
    return __atomic_load_n(&paused_now, __ATOMIC_SEQ_CST);
}

void pause_apply(struct lane *lane)
{
    /* Again if it changed meanwhile, so that a new lane cannot miss set_paused. */
    bool paused;
    do {
        paused = is_paused();
        __atomic_store_n(&lane->step, !paused, __ATOMIC_SEQ_CST);
    } while (paused != is_paused());
}

/* Holds the lock. */
static void account(void)
{
    const uint64_t now = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    if (is_paused()) {
        pause_clock.earlier_ns += now - pause_clock.since_cpu_ns;
        store_relaxed(&stored_process->paused_cpu_ns, pause_clock.earlier_ns);
        or_relaxed(&stored_process->flags, CPROF_PROCESS_PAUSED);
    }
    pause_clock.since_cpu_ns = now;
}

void pause_update_time(void)
{
    if (!is_paused())
        return;
    lock_acquire(&pause_clock.lock);
    account();
    lock_release(&pause_clock.lock);
}

void pause_start(bool forked)
{
    pause_clock = (struct pause_clock){.since_cpu_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID)};
    if (!forked)
        paused_now = settings.paused;
    pause_update_time();
}

void set_paused(bool paused)
{
    static bool resumed_before;
    lock_acquire(&pause_clock.lock);
    if (paused != is_paused()) {
        account();
        __atomic_store_n(&paused_now, paused, __ATOMIC_SEQ_CST);
        for (struct thread *thread = threads_first(); thread; thread = thread->next)
            for (struct lane *lane = thread->lanes; lane < thread->lanes + LANES; lane++)
                pause_apply(lane);
        links_update();
        /* Arcs made during the pause have no first_seq yet. This costs a pass over all of them, too
         * much for a program that pauses after every request; later ones stay without. */
        if (!paused && !resumed_before)
            lanes_invalidate();
        resumed_before |= !paused;
    }
    lock_release(&pause_clock.lock);
}
