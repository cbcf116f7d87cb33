/* brief_lock.h: a lock for a few instructions, which costs no system call.
 *
 * Unlike struct lock it leaves signals open. A handler may therefore come upon its own thread's
 * lock, or stop its thread for good, or jump away. So taking it can fail, but cannot hang. */
#pragma once
#include "base/system.h"

/* Zero is unlocked. */
struct brief_lock {
    uintptr_t holder; /* A thread pointer. */
};

static inline bool brief_lock_try(struct brief_lock *lock)
{
    uintptr_t unlocked = 0;
    return __atomic_compare_exchange_n(&lock->holder, &unlocked, arch_thread_pointer(), false,
                                       __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

bool brief_lock_wait(struct brief_lock *lock);

static inline bool brief_lock_acquire(struct brief_lock *lock)
{
    return brief_lock_try(lock) || brief_lock_wait(lock);
}

static inline void brief_lock_release(struct brief_lock *lock)
{
    publish(&lock->holder, 0);
}
