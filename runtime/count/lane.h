/* lane.h: a shadow stack, a table of arcs and a call-sequence clock, for one hook at a time.
 *
 * A thread counts in its first lane. A signal handler with hooks may interrupt a hook and find that
 * lane busy; it then counts in the next. So no hook ever sees another's half-done work, and none
 * needs a lock or an atomic instruction. */
#pragma once
#include "base/index.h"
#include "base/system.h"
#include "file/store.h"
#include "hooks/core.h"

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
    ARC_FOLLOWED = 1 << 11,
    ARC_OWN_CALLER = 1 << 12, /* It has a caller, in the same lane. */
};

/* A stack tree that has this frame takes its bit off `position`, which every push overwrites. */
enum frame_mark { MARK_SIGNAL, MARK_HEAP, MARK_NONE };

struct frame {
    struct cprof_tally *tally;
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

/* What the hooks in assembly read on every call. While a thread lives, those of its first lane are
 * in its TLS, which saves them a load; no other thread may write there. */
struct lane_words {
    /* While the lane is free, its top frame. A hook holds it by storing holder_mark in the upper
     * half, which makes it negative, and frees it by storing the new top. */
    union {
        intptr_t top;
        struct {
            uint32_t top_low; /* Or HELD_IN_C. */
            uint32_t holder;
        };
    };
    int64_t clock;      /* -1 less the calls so far, so that adding it to `seqs` opens a tally. */
    uint64_t slot_mask; /* Gives a byte offset. */
    const struct cprof_slot *slots;
    int64_t detours; /* Slots that searches may still pass over before C hears of it. */
    const struct lane *lane;
};

enum { HELD_IN_C = 1 };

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

static inline struct cprof_arc *frame_arc(const struct frame *frame)
{
    return load_relaxed(&frame->tally)->arc;
}

/* The callee's address stays whole in the low half, for the exit hook to compare. */
static inline uint64_t frame_check(uintptr_t callee, uintptr_t position)
{
    return callee + (position << 32);
}

static inline uintptr_t frame_position(const struct frame *frame)
{
    return (frame->position + MARK_BITS) & ~(uintptr_t)MARK_BITS;
}

static inline bool frame_has_mark(const struct frame *frame, enum frame_mark mark)
{
    return -frame->position >> mark & 1;
}

/* From the thread pointer to the words in TLS. */
intptr_t lane_words_offset(void);

static inline uint32_t holder_mark(uintptr_t stack_pointer)
{
    return (uint32_t)(stack_pointer >> HOLDER_SHIFT) | HOLDER_MARK;
}

/* The top frame, given lane_words.top_low and lane.top. */
static inline struct frame *top_from(uint32_t top_low, struct frame *lane_top)
{
    const uintptr_t in_segment = CHUNK_SIZE - 1;
    return top_low == HELD_IN_C
               ? lane_top
               : (struct frame *)(((uintptr_t)lane_top & ~in_segment) + (top_low & in_segment));
}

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

static inline void lane_hold(struct lane *lane, uintptr_t stack_pointer)
{
    const uint32_t mark = holder_mark(stack_pointer);
    store_relaxed(&lane->words->holder, mark);
    signal_fence(); /* Until here a handler may change the top. */
    store_relaxed(&lane->top, lane_top(lane));
    publish(&lane->words->top, (intptr_t)((uintptr_t)mark << 32 | HELD_IN_C));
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
/* In a forked child. */
void lanes_forget(void);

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

#define SAME_OFFSET(type, member, offset)                                                          \
    _Static_assert(offsetof(struct type, member) == (offset), #offset)
SAME_OFFSET(lane_words, top, WORDS_TOP);
SAME_OFFSET(lane_words, holder, WORDS_HOLDER);
SAME_OFFSET(lane_words, clock, WORDS_CLOCK);
SAME_OFFSET(lane_words, slot_mask, WORDS_SLOT_MASK);
SAME_OFFSET(lane_words, slots, WORDS_SLOTS);
SAME_OFFSET(lane_words, detours, WORDS_DETOURS);
SAME_OFFSET(lane_words, lane, WORDS_LANE);
SAME_OFFSET(lane, step, LANE_STEP);
SAME_OFFSET(lane, block_mask, LANE_BLOCK_MASK);
SAME_OFFSET(lane, block_buckets, LANE_BLOCK_BUCKETS);
SAME_OFFSET(lane, top, LANE_TOP);
SAME_OFFSET(frame, tally, FRAME_TALLY);
SAME_OFFSET(frame, check, FRAME_CHECK);
SAME_OFFSET(frame, position, FRAME_POSITION);
SAME_OFFSET(cprof_tally, arc, TALLY_ARC);
SAME_OFFSET(cprof_tally, calls, TALLY_CALLS);
SAME_OFFSET(cprof_tally, seqs, TALLY_SEQS);
SAME_OFFSET(cprof_slot, runtime_key, SLOT_KEY);
SAME_OFFSET(cprof_arc, tally, 0);
SAME_OFFSET(cprof_arc, runtime_activity, ARC_ACTIVITY);
SAME_OFFSET(cprof_arc, site, ARC_SITE);
SAME_OFFSET(cprof_arc, runtime_recursive, ARC_RECURSIVE);
SAME_OFFSET(cprof_arc, caller, ARC_CALLER);
SAME_OFFSET(block_entry, pc, BLOCK_ENTRY_PC);
SAME_OFFSET(block_entry, count, BLOCK_ENTRY_COUNT);
SAME_OFFSET(block_entry, next, BLOCK_ENTRY_NEXT);
SAME_OFFSET(hook_link, words, LINK_WORDS);
SAME_OFFSET(hook_link, instrument, LINK_INSTRUMENT);
SAME_OFFSET(hook_link, instrument_paused, LINK_INSTRUMENT_PAUSED);
SAME_OFFSET(hook_link, pg, LINK_PG);
SAME_OFFSET(hook_link, pg_paused, LINK_PG_PAUSED);
SAME_OFFSET(hook_link, lean, LINK_LEAN);
SAME_OFFSET(hook_link, step, LINK_STEP);
_Static_assert(sizeof(struct cprof_slot) == SLOT_SIZE, "SLOT_SIZE");
_Static_assert(sizeof(struct frame) == FRAME_SIZE, "FRAME_SIZE");
