/* lane.h: a shadow stack, a table of arcs and a call-sequence clock, for one hook at a time.
 *
 * A thread counts in its first lane. A signal handler with hooks may interrupt a hook and find that
 * lane busy; it then counts in the next. So no hook ever sees another's half-done work, and none
 * needs a lock or an atomic instruction. */
#pragma once
#include "base/index.h"
#include "count/words.h"
#include "file/store.h"

/* Handlers may interrupt hooks this deep, less one. */
enum { LANES = 4 };

/* Enough for the largest table that a record can hold. */
enum { MAX_TABLES = 15 };

/* A function, or a caller-callee pair. */
struct arc_activity {
    const struct cprof_tally *latest; /* If it may recurse: it is active while this is open. */
    cprof_ref name;                   /* A function's first arc, by which its callees name it. */
    uint32_t slot_hint; /* How far from its position a return address was last found. */
    /* The rest is for recursion.c. */
    struct cprof_arc *incoming; /* Until it may recurse, linked by runtime_recursive. */
    const struct caller_link *callers;
    struct arc_activity *next_listed;
    uint32_t cycle; /* The same for functions that lead to one another; or 0. */
    uint8_t height;
    bool may_recurse;
};

enum arc_runtime_flags {
    ARC_RECORD = 1 << 8, /* Its frames' positions are frame records. */
    ARC_DIRECT = 1 << 9, /* So far, its return address has always been at the caller's position. */
    ARC_MAY_RECURSE = 1 << 10, /* Its callee may be active when it is called. */
    ARC_FOLLOWED = 1 << 11,    /* It has been followed before, and so may have a slot. */
    ARC_OWN_CALLER = 1 << 12,  /* It has a caller, in the same lane. */
};

struct block_entry {
    uintptr_t pc;
    uint64_t *count;
    struct block_entry *next;
    cprof_module_id module;
};

struct lane {
    uint64_t step; /* 1, or 0 during a pause. */
    /* Any thread may zero the mask, which leads to a bucket that is always empty, and so makes the
     * next hook refresh the table. */
    uint64_t block_mask;
    struct block_entry **block_buckets;
    /* While C holds the lane, the top frame. Otherwise only its segment is right. */
    struct frame *top;

    uint64_t segment_changes;
    struct lane_words *words, own_words;
    struct thread *thread;
    uint32_t level;
    uintptr_t known_site; /* The last return address found to be in a module. */
    int64_t owed;         /* See lane_credit. */
    const struct frame *owed_to;
    uint64_t generation; /* Of lanes_invalidate, when it was last refreshed. */
    struct segment *first_segment;
    struct arena arena;
    struct index activities, libcalls, frame_sizes;
    struct cprof_arc **arc_buckets;
    const struct cprof_record *tables[MAX_TABLES];
    uint32_t table_count, cycles;
    bool tables_exhausted;
    size_t slots_used, search_steps;
    size_t arc_slots, arc_count, block_slots, block_count;
    /* Those of unloaded modules, in case they come back. */
    struct cprof_arc *dormant_arcs;
    struct block_entry *dormant_blocks;
    struct item_list arcs, blocks, libcall_list;
};

/* From here to lane_free, only for the lane's own thread. */
static inline struct frame *lane_top(const struct lane *lane)
{
    return top_from(load_relaxed(&lane->words->top_low), lane->top);
}

static inline int64_t lane_clock(const struct lane *lane)
{
    return load_relaxed(&lane->words->clock);
}

static inline bool lane_is_busy(const struct lane *lane)
{
    return lane->top && load_relaxed(&lane->words->top) < 0;
}

/* The stack pointer of the hook at work in a busy lane. */
uintptr_t lane_holder(const struct lane *lane);

/* As the assembly holds a lane: enough to read its frames. */
static inline void lane_mark_held(const struct lane *lane, uintptr_t stack_pointer)
{
    store_relaxed(&lane->words->holder, holder_mark(stack_pointer));
    signal_fence(); /* Until here a handler may change the top. */
}

/* Frees a lane that is held in either way. */
static inline void lane_give_back(const struct lane *lane)
{
    publish(&lane->words->top, (intptr_t)lane_top(lane));
}

static inline void lane_hold(struct lane *lane, uintptr_t stack_pointer)
{
    lane_mark_held(lane, stack_pointer);
    store_relaxed(&lane->top, lane_top(lane));
    publish(&lane->words->top, (intptr_t)((uintptr_t)holder_mark(stack_pointer) << 32 | HELD_IN_C));
    signal_fence();
}

static inline void lane_free(const struct lane *lane)
{
    publish(&lane->words->top, (intptr_t)lane->top);
}

/* False without memory. */
bool lane_open(struct lane *lane, struct thread *thread, uint32_t level);
void lane_close(struct lane *lane);

/* Moves the words of the calling thread's first lane to its TLS. */
void lane_attach(struct lane *lane);
/* Closes a thread's open calls, and lets go of its TLS, which is not read unless it is `alive`. */
void lanes_finish(struct thread *thread, bool alive);

/* The thread's first free lane, now busy; NULL if there is none, or if a handler has just forked
 * and this is the child, which has a new state for the thread. */
struct lane *lane_take(struct thread *thread, uintptr_t stack_pointer);

/* The innermost lane that has frames or is at work. */
struct lane *lane_current(struct thread *thread);

/* Gives the calls that are open in an interrupted lane a handler's calls. Under -pg some of them
 * may have returned, so they are `owed` to the innermost that has not, and the clock is moved only
 * by lane_collect, once those above it are closed. */
void lane_credit(struct lane *lane, uint64_t calls);

static inline void lane_collect(struct lane *lane)
{
    const int64_t owed = load_relaxed(&lane->owed);
    if (owed) {
        arch_add_unsplit(&lane->owed, -owed);
        arch_add_unsplit(&lane->words->clock, -owed);
    }
}

/* Whether its tables are due for a refresh. */
bool lane_is_stale(const struct lane *lane);

/* Opens the table of blocks to the hooks, unless it is due for a refresh. */
void lane_offer_blocks(struct lane *lane);

/* Makes every thread check its tables against the loaded modules, and look for new first calls. */
void lanes_invalidate(void);
