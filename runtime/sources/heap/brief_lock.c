#include "sources/heap/brief_lock.h"

/* A waiter spins, then yields, then naps: the holder may have a lower priority. The naps add up to
 * about ten seconds. */
enum { SPINS = 2000, YIELDS = SPINS + 8, NAPS = YIELDS + 20000, NAP_NS = 500000 };

/* In the holder's place, so that only the first waiter has to find that out. */
enum { ABANDONED = 1 };

/* False if a sandbox forbids it. */
static bool nap(void)
{
    return sys(SYS_nanosleep, &(struct timespec){.tv_nsec = NAP_NS}) != -EFILTERED;
}

bool brief_lock_wait(struct brief_lock *lock)
{
    uintptr_t awaited = 0;
    for (unsigned round = 0;; round++) {
        uintptr_t holder = load_relaxed(&lock->holder);
        if (holder == arch_thread_pointer() || holder == ABANDONED)
            return false;
        if (!holder && brief_lock_try(lock))
            return true;
        if (holder != awaited && round > YIELDS)
            round = SPINS;
        awaited = holder;
        if (round >= NAPS)
            __atomic_compare_exchange_n(&lock->holder, &holder, ABANDONED, false, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED);
        else if (round >= SPINS && (round < YIELDS || !nap()))
            sys(SYS_sched_yield);
    }
}
