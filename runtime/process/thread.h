/* thread.h: what the runtime keeps for each thread. */
#pragma once
#include "base/system.h"
#include "count/lane.h"
#include "count/machine_stack.h"
#include "process/process.h"
#include "sample/sampler.h"
#include "sample/samples.h"

/* Finished threads with a record of their own. Later ones share, so that the file stays bounded. */
enum { NAMED_THREADS = 1024 };

/* Never freed, only used again: any thread or handler may walk the list without a lock. */
struct thread {
    _Alignas(64) struct lane lanes[LANES];
    struct machine_stack machine_stack;
    struct thread *next;
    struct thread *next_finished;
    int32_t tid;
    bool finished;
    uint8_t unrecorded; /* Nonzero in thread_run_unrecorded. */
    struct cprof_thread *record;
    cprof_ref ref;
    uint64_t seq_base; /* Calls by earlier threads that share the record. */
    uint64_t cpu_base; /* Added to the thread's CPU clock to give the record's. */
    struct thread_timers timers;
    struct sample_table samples[MARK_NONE + 1];
    uintptr_t allocator_slot, allocator_site; /* The allocator call in progress, if they agree. */
};

extern _Thread_local struct thread *this_thread __attribute__((tls_model("initial-exec")));

void threads_start(void);
struct thread *threads_first(void);

/* The calling thread's state, made if need be. NULL without memory. */
struct thread *thread_current(void);
struct thread *thread_if_started(void);
/* Its first free lane, now busy. If there is none, counts a lost call and returns NULL. */
struct lane *thread_take_lane(uintptr_t stack_pointer);

/* For the runtime's own use of libc: its allocations and library calls are not counted. */
void thread_run_unrecorded(void (*work)(void));

/* The same, for a caller that uses neither arcs nor blocks and so need not refresh them, and
 * leaves the top as it is. It ends with lane_give_back. */
static inline struct lane *thread_borrow_lane(uintptr_t stack_pointer)
{
    if (!this_thread || lane_is_busy(this_thread->lanes) ||
        !load_relaxed(&fork_witness.in_same_process))
        return thread_take_lane(stack_pointer);
    struct lane *lane = this_thread->lanes;
    lane_mark_held(lane, stack_pointer);
    return lane == this_thread->lanes ? lane : thread_take_lane(stack_pointer); /* See lane_take. */
}

/* For the thread itself. */
uint64_t thread_call_seq(const struct thread *thread);

/* Brings the thread's record up to date. Any thread may do it for another. */
void thread_update_record(struct thread *thread);
void threads_update_records(void);

/* In a forked child: forgets every thread, and returns the state that the caller had. */
struct thread *threads_forget(void);
