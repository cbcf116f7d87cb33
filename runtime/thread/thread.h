/* thread.h: what the runtime keeps for each thread, from the first time that it is seen. */
#pragma once
#include "base/fork.h"
#include "count/lane.h"
#include "sample/samples.h"

/* Never freed, only used again: any thread or handler may walk the list without a lock. */
struct thread {
    _Alignas(64) struct lane lanes[LANES];
    struct machine_stack machine_stack;
    struct thread *next;
    struct thread *next_finished;
    int32_t tid;
    bool finished;
    uint8_t unrecorded; /* Nonzero while the runtime uses libc for itself. */
    struct cprof_thread *record;
    cprof_ref ref; /* Of `record`. Its counts may be under an earlier thread's: lanes->thread. */
    uint64_t cpu_base; /* Added to the thread's CPU clock to give the record's. */
    struct sample_table samples[SAMPLE_WRITERS];
    /* The sources' own parts. Each is NULL until its source makes it, with thread_part. */
    struct thread_timers *timers;
    struct thread_wall *wall;
    struct thread_stopwatches *stopwatches;
    struct heap_account *heap;
    struct thread_calls *calls;
};

/* How a source hears of threads. Either function may be NULL; both run with signals blocked. */
struct thread_watcher {
    void (*started)(struct thread *thread); /* In the thread itself. */
    /* In any thread, once `finished` is set, and before the state is used again. */
    void (*finished)(struct thread *thread);
    struct thread_watcher *next;
};

/* Only while the runtime starts. A forked child keeps the watchers. */
void threads_watch(struct thread_watcher *watcher);

/* Zeroed memory that lasts as long as a struct thread, or NULL. */
void *thread_part(size_t size);

extern _Thread_local struct thread *this_thread __attribute__((tls_model("initial-exec")));

/* Comes first in each profile. In a forked child, returns the state that the caller had. */
struct thread *threads_begin(void);
struct thread *threads_first(void);

static inline struct thread *thread_if_started(void)
{
    fork_notice();
    return this_thread;
}

/* Says where the runtime's own threads have their stacks. They run some of libc, whose functions
 * may be timed or counted, and must not then be taken for the program's. */
void threads_set_own_stacks(struct address_range stacks);

/* The calling thread's state, made if need be. NULL without memory, and in those threads. */
struct thread *thread_current(void);
/* lane_acquire for that thread. If there is no lane, counts a lost call and returns NULL. */
struct lane *thread_acquire_lane(uintptr_t stack_pointer);

/* Around the runtime's own use of libc: its allocations and library calls are not counted, and its
 * time is overhead. The second takes what the first returned, which may be NULL. */
struct thread *thread_begin_unrecorded(void);
void thread_end_unrecorded(struct thread *thread);
/* The same, with signals blocked. */
void thread_run_unrecorded(void (*work)(void));

/* Brings the thread's record up to date. Any thread may do it for another. `cpu` is its CPU clock,
 * or 0 to have that read. */
void thread_update_record(struct thread *thread, uint64_t cpu);
void threads_update_records(void);

/* Makes every thread check its tables against the loaded modules, and look for new first calls. */
void threads_refresh_tables(void);
