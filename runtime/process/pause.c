#include "process/pause.h"

#include "base/recording.h"
#include "sources/calls/links.h"
#include "sources/patch/counters.h"
#include "thread/clocks.h"
#include "thread/thread.h"

static struct lock lock RESET_ON_FORK;

void set_paused(bool paused)
{
    static bool resumed_before;
    fork_notice();
    lock_acquire(&lock);
    if (paused != is_paused()) {
        clocks_update_pause();
        __atomic_store_n(&recording_paused, paused, __ATOMIC_SEQ_CST);
        links_update();
        if (paused)
            counters_pause();
        /* Arcs made during the pause have no first_seq yet. This costs a pass over all of them, too
         * much for a program that pauses after every request; later ones stay without. */
        if (!paused && !resumed_before)
            threads_refresh_tables();
        resumed_before |= !paused;
    }
    lock_release(&lock);
}
