/* fork.h: notices that this is a forked child, and clears what it must not inherit.
 *
 * Only the forking thread goes on in a child. The others may have held any lock or been halfway
 * through any table, so a child takes over none of those. Each file marks such state itself. */
#pragma once
#include "base/pages.h"

/* For a static variable that is all zeros again in a child. */
#define RESET_ON_FORK __attribute__((section("cprof_reset")))

/* For the rare state that needs more than zeroing. The function runs after the zeroing, before the
 * child has a file, and in no particular order. */
#define AFTER_FORK(function)                                                                       \
    static void (*const function##_entry)(void)                                                    \
        __attribute__((used, section("cprof_after_fork"))) = function

/* The process that the runtime's state belongs to. A vfork child has another id. */
extern uint32_t process_id;

/* How many forks lie between the first process and this one. A signal handler that forks returns,
 * in the child, into code that still holds the parent's state; comparing this finds that out. */
extern uint32_t fork_depth;

/* A page that the kernel zeroes in a child, even if the fork ran no pthread_atfork handlers. */
extern union fork_witness {
    bool in_same_process;
    uint8_t page[WHOLE_PAGE];
} fork_witness;

/* For a variable that fills `size` bytes and is aligned to them. Does nothing if a page is larger.
 */
void wipe_on_fork(void *page, size_t size);
void wipe_range_on_fork(void *pages, size_t size);

/* `restart` starts a child's profile. It runs with signals blocked, after the state is cleared. */
void fork_watch(void (*restart)(void));

/* Restarts the runtime if this is a child that has yet to. */
void fork_check(void);

/* The same, at the cost of one load. Every way into the runtime begins with this. */
static inline void fork_notice(void)
{
    if (__builtin_expect(!load_relaxed(&fork_witness.in_same_process), 0))
        arch_call_saving_vectors(fork_check);
}
