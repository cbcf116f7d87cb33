/* lane.h: a shadow stack, a table of arcs and a call-sequence clock, for one hook at a time.
 *
 * A thread counts in its first lane. A signal handler with hooks may interrupt a hook and find that
 * lane busy; it then counts in the next. So no hook ever sees another's half-done work, and none
 * needs a lock or an atomic instruction. */
#pragma once
#include "base/index.h"
#include "base/system.h"
#include "file/store.h"
#include "hooks/layout.h"

/* Handlers may interrupt hooks this deep, less one. */
enum { LANES = 4 };

/* A function, or a caller-callee pair. */
struct arc_activity {
    const struct cprof_arc *latest; /* If it may recurse: it is active while this arc is open. */
    cprof_ref name;                 /* A function's first arc, by which its callees name it. */
    uint32_t slot_hint;             /* How far from its position a return address was last found. */
    uint32_t height;                /* See recursion.h. */
    struct cprof_arc *incoming;     /* Until it may recurse, linked by runtime_recursive. */
    struct arc_activity *next_pending;
};

enum arc_runtime_flags {
    ARC_RECORD = 1 << 8, /* Its frames' positions are frame records. */
    ARC_DIRECT = 1 << 9, /* So far, its return address has always been at the caller's position. */
    ARC_MAY_RECURSE = 1 << 10, /* Its callee may be active when it is called. */
};

/* A stack tree that has this frame takes its bit off `position`, which every push overwrites. */
enum frame_mark { MARK_SIGNAL, MARK_HEAP, MARK_NONE };

struct frame {
    struct cprof_arc *arc;
    /* Callee and position in one word. The difference between two frames' checks is the same
     * whenever the same caller calls from the same depth, so one comparison shows that the top
     * frame is this arc's caller and is alive. */
    uint64_t check;
    /* With ARC_RECORD, the word below the function's return address. Otherwise the word below its
     * stack pointer, where its calls will push theirs. */
    uintptr_t position;
    cprof_ref nodes[MARK_NONE];
};

struct block_entry {
    uintptr_t pc;
    uint64_t *count;
    struct block_entry *next;
    cprof_module_id module;
};

struct lane {
    struct frame *top;
    int64_t clock; /* -1 less the calls so far, so that adding it to `seqs` opens an arc. */
    uint64_t step; /* 1, or 0 during a pause. */
    /* Masks give byte offsets. Any thread may zero them, which leads to a bucket that is always
     * empty, and so makes the next hook refresh the tables. */
    uint64_t arc_mask;
    struct cprof_arc **arc_buckets;
    uint64_t block_mask;
    struct block_entry **block_buckets;

    struct thread *thread;
    uint32_t level;
    uintptr_t known_site; /* The last return address found to be in a module. */
    int64_t owed;         /* See lane_credit. */
    uint64_t generation;  /* Of lanes_invalidate, when it was last refreshed. */
    struct segment *first_segment;
    struct arena arena;
    struct index activities, libcalls, frame_sizes;
    size_t arc_slots, arc_count, block_slots, block_count;
    /* Those of unloaded modules, in case they come back. */
    struct cprof_arc *dormant_arcs;
    struct block_entry *dormant_blocks;
    struct item_list arcs, blocks, libcall_list;
};

static inline uintptr_t frame_position(const struct frame *frame)
{
    return (frame->position + MARK_BITS) & ~(uintptr_t)MARK_BITS;
}

static inline bool frame_has_mark(const struct frame *frame, enum frame_mark mark)
{
    return -frame->position >> mark & 1;
}

/* For each of this thread's lanes, the stack pointer of the hook at work in it; see LANE_FREE. */
extern _Thread_local uintptr_t lane_holders[LANES] __attribute__((tls_model("initial-exec")));

static inline intptr_t lane_holders_offset(void)
{
    return (intptr_t)((uintptr_t)lane_holders - arch_thread_pointer());
}

/* These three are for the lane's own thread. */
static inline bool lane_is_busy(const struct lane *lane)
{
    const uintptr_t holder = load_relaxed(&lane_holders[lane->level]);
    return holder && !(holder & LANE_FREE);
}

static inline void lane_hold(const struct lane *lane, uintptr_t stack_pointer)
{
    store_relaxed(&lane_holders[lane->level], stack_pointer & ~(uintptr_t)LANE_FREE);
    signal_fence();
}

static inline void lane_free(const struct lane *lane)
{
    signal_fence();
    store_relaxed(&lane_holders[lane->level], (uintptr_t)lane + LANE_FREE);
}

/* False without memory. */
bool lane_open(struct lane *lane, struct thread *thread, uint32_t level);
void lane_close(struct lane *lane);

/* The thread's first free lane, now busy; NULL if there is none. */
struct lane *lane_take(struct thread *thread, uintptr_t stack_pointer);

/* The innermost lane that has frames or is at work. */
struct lane *lane_current(struct thread *thread);

/* Gives the calls that are open in an interrupted lane a handler's calls. Under -pg some of them
 * may have returned, so the clock is moved only by lane_collect, once those are closed. */
void lane_credit(struct lane *lane, uint64_t calls);

static inline void lane_collect(struct lane *lane)
{
    const int64_t owed = load_relaxed(&lane->owed);
    if (owed) {
        arch_add_unsplit(&lane->owed, -owed);
        arch_add_unsplit(&lane->clock, -owed);
    }
}

/* Opens a table of this many slots to the hooks, unless it is due for a refresh. */
void lane_set_mask(const struct lane *lane, uint64_t *mask, size_t slots);

/* Sends the hooks to C until the lane is next taken. */
void lane_retire(struct lane *lane);

/* Makes every thread check its tables against the loaded modules, and look for new first calls. */
void lanes_invalidate(void);

#define SAME_OFFSET(type, member, offset)                                                          \
    _Static_assert(offsetof(struct type, member) == (offset), #offset)
SAME_OFFSET(lane, top, LANE_TOP);
SAME_OFFSET(lane, clock, LANE_CLOCK);
SAME_OFFSET(lane, step, LANE_STEP);
SAME_OFFSET(lane, arc_mask, LANE_ARC_MASK);
SAME_OFFSET(lane, arc_buckets, LANE_ARC_BUCKETS);
SAME_OFFSET(lane, block_mask, LANE_BLOCK_MASK);
SAME_OFFSET(lane, block_buckets, LANE_BLOCK_BUCKETS);
SAME_OFFSET(frame, arc, FRAME_ARC);
SAME_OFFSET(frame, check, FRAME_CHECK);
SAME_OFFSET(frame, position, FRAME_POSITION);
SAME_OFFSET(cprof_arc, runtime_key, ARC_KEY);
SAME_OFFSET(cprof_arc, runtime_activity, ARC_ACTIVITY);
SAME_OFFSET(cprof_arc, calls, ARC_CALLS);
SAME_OFFSET(cprof_arc, seqs, ARC_SEQS);
SAME_OFFSET(cprof_arc, site, ARC_SITE);
SAME_OFFSET(cprof_arc, callee, ARC_CALLEE);
SAME_OFFSET(cprof_arc, runtime_next, ARC_NEXT);
SAME_OFFSET(cprof_arc, runtime_recursive, ARC_RECURSIVE);
SAME_OFFSET(cprof_arc, caller, ARC_CALLER);
SAME_OFFSET(block_entry, pc, BLOCK_ENTRY_PC);
SAME_OFFSET(block_entry, count, BLOCK_ENTRY_COUNT);
SAME_OFFSET(block_entry, next, BLOCK_ENTRY_NEXT);
_Static_assert(sizeof(struct frame) == FRAME_SIZE, "FRAME_SIZE");
