/* lane.h: a shadow stack and tables of counters, for one hook at a time.
 *
 * A thread counts in its first lane. A signal handler with hooks may interrupt a hook and find that
 * lane held; it then counts in the next. So no hook ever sees another's half-done work, and none
 * needs a lock or an atomic instruction. A thread's lanes are one array. */
#pragma once
#include "count/arcs.h"
#include "count/contexts.h"
#include "count/site_table.h"
#include "file/store.h"
#include "stack/shadow_stack.h"

/* Handlers may interrupt hooks this deep, less one. */
enum { LANES = 4 };

struct lane {
    struct shadow_stack stack;
    struct site_table sites;
    struct arc_table arcs;
    struct context_table contexts;
    struct item_list blocks;
    cprof_ref thread;
    uint32_t level;
    uint32_t fork_depth; /* Of the process that it counts for. */
    uint64_t generation; /* lanes_generation, when it was last acquired. */
    uint64_t seq_base;   /* In a first lane: calls by earlier threads that used it. */
};

/* Opens the first of a thread's lanes; the others open when they are needed. False without memory.
 */
bool lanes_open(struct lane *lanes, cprof_ref thread, struct machine_stack *machine);
void lanes_close(struct lane *lanes);

/* Gives them to the calling thread, whose call numbers start from 0. */
void lanes_attach(struct lane *lanes);
/* Closes a thread's open calls, and lets go of its TLS, which is not read unless it is `alive`. */
void lanes_finish(struct lane *lanes, bool alive);

/* The calling thread's first free lane, now held. NULL if there is none, or if a handler has just
 * forked and this is the child, which has new lanes for the thread. */
struct lane *lane_acquire(struct lane *lanes, uintptr_t stack_pointer);

static inline void lane_release(const struct lane *lane)
{
    stack_release(&lane->stack);
}

/* Opens the arc, and under CPROF_CONTEXTS finds its context, but counts nothing. `interrupted` is
 * the caller's frame if that is in a lower lane. False without memory. */
bool lane_push(struct lane *lane, struct cprof_arc *arc, uintptr_t position,
               const struct frame *interrupted);

/* The innermost lane that has frames or is held. */
struct lane *lane_current(struct lane *lanes);

/* For the thread itself: how many of its calls have been counted. */
static inline uint64_t lanes_call_seq(const struct lane *lanes)
{
    return (uint64_t)(load_relaxed(&lanes->stack.owed) - 1 - stack_clock(&lanes->stack)) -
           lanes->seq_base;
}

/* Gives the calls that are open in an interrupted lane a handler's calls. Under -pg some of them
 * may have returned, so they are `owed` to the innermost that has not, and the clock is moved only
 * once those above it are closed. They are also owed where a hook cannot move the clock in one
 * instruction, and might undo the handler's change. */
void lane_credit(struct lane *lane, uint64_t calls);

/* Lets the trace-pc hook search the sites, unless they are due for a refresh. */
void lane_offer_sites(struct lane *lane);

/* Lets the fast paths search the arcs, unless calls are owed. For the lane's holder, whenever the
 * tables may have moved. */
void lane_offer_arcs(struct lane *lane);

/* Starts a new generation, in which every lane must check its tables against the loaded modules.
 * It calls the watcher, which gives the hooks the new key factor, so that no slot matches any more.
 * Then lanes_close_sites must be called for each thread. */
void lanes_make_stale(void);
void lanes_watch_generation(void (*watcher)(void));
void lanes_close_sites(struct lane *lanes);

extern uint64_t lanes_generation;

/* For slot_key: odd, and different in each generation. */
static inline uint64_t key_factor(uint64_t generation)
{
    return (2 * generation + 1) * UINT64_C(0x9e3779b97f4a7c15);
}
