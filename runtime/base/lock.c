/* lock.c: the mutex of Drepper's "Futexes Are Tricky", with the holder's name in its word. */
#include "base/system.h"

enum { FUTEX_WAIT_PRIVATE = 128, FUTEX_WAKE_PRIVATE = 129 };

/* The lowest bit of the word, which no thread pointer has. The futex is the word's lower half. */
enum { CONTENDED = 1 };

bool lock_is_mine(const struct lock *lock)
{
    return (load_relaxed(&lock->word) & ~(uintptr_t)CONTENDED) == arch_thread_pointer();
}

static bool replace(struct lock *lock, uintptr_t expected, uintptr_t word)
{
    return __atomic_compare_exchange_n(&lock->word, &expected, word, false, __ATOMIC_ACQUIRE,
                                       __ATOMIC_RELAXED);
}

static void wait_for(struct lock *lock)
{
    /* Whoever has waited cannot tell whether others still do, so it takes the lock as contended. */
    while (!replace(lock, 0, arch_thread_pointer() | CONTENDED)) {
        const uintptr_t word = load_relaxed(&lock->word);
        /* Not for ever, since a sandbox may forbid the holder to wake us. */
        const struct timespec patience = {.tv_sec = 1};
        if (word && replace(lock, word, word | CONTENDED) &&
            sys(SYS_futex, &lock->word, FUTEX_WAIT_PRIVATE, (uint32_t)word | CONTENDED,
                &patience) == -EFILTERED)
            sys(SYS_sched_yield);
    }
}

void lock_acquire(struct lock *lock)
{
    const signal_mask saved = signals_block();
    if (saved == SIGNALS_UNCHANGED && lock_is_mine(lock)) {
        lock->reentries++;
        return;
    }
    if (!replace(lock, 0, arch_thread_pointer()))
        wait_for(lock);
    lock->saved = saved;
}

void lock_release(struct lock *lock)
{
    if (lock->reentries) {
        lock->reentries--;
        return;
    }
    const signal_mask saved = lock->saved;
    if (__atomic_exchange_n(&lock->word, 0, __ATOMIC_RELEASE) & CONTENDED)
        sys(SYS_futex, &lock->word, FUTEX_WAKE_PRIVATE, 1);
    signals_restore(saved);
}
