/* slot_table.h: the hash table in which a hook finds its arc.
 *
 * A slot holds a key, which the fast paths compare, and a pointer that leads to the arc. The table
 * is private memory and holds no counts, so it can be rebuilt at any time.
 *
 * An arc's first choice of slot, its home, follows from the address of the call, so calls that are
 * neighbours in the code are neighbours here, and a large program does not miss the cache on every
 * call. If its home is taken, it goes to the first free slot from a scattered place: its overflow.
 */
#pragma once
#include "count/recursion.h"
#include "stack/frame.h"

/* How much a hook must do besides counting. */
enum slot_kind {
    SLOT_PLAIN,     /* Nothing: the callee is on no cycle. */
    SLOT_CHECKED,   /* See that the callee is not active, and mark it so. */
    SLOT_RECURSIVE, /* Choose among the arc and its copies. */
    SLOT_CALLBACK,  /* The same, having seen that the caller has not returned: -pg only. */
};

struct slot {
    uint64_t key; /* 0 matches no call. */
    /* The kind, plus the address of the arc or, from SLOT_RECURSIVE on, of its struct copies. 0 in
     * an empty slot. A slot never becomes empty again. */
    uintptr_t target;
};

/* Zero is an empty table. */
struct slot_table {
    struct slot *slots;
    size_t capacity, used;
    /* Arcs of unloaded modules whose slots were taken, in case the module comes back. */
    struct index dormant;
};

/* The first slot of every table: it is not empty, and matches nothing. A mask of 0 leads every
 * search to it, and so closes the table. */
extern const struct slot blocked_slot;

/* What tells one arc from another. Only the kind of hook is taken from the flags. */
struct arc_key {
    uintptr_t pc, site, callee;
    cprof_ref caller;
    uint16_t flags;
};

static inline enum slot_kind slot_kind(const struct slot *slot)
{
    return (enum slot_kind)(slot->target & SLOT_KIND_MASK);
}

/* NULL if the arc has none. */
static inline struct copies *slot_copies(const struct slot *slot)
{
    return slot_kind(slot) >= SLOT_RECURSIVE ? (struct copies *)(slot->target - slot_kind(slot))
                                             : NULL;
}

static inline struct cprof_arc *slot_arc(const struct slot *slot)
{
    return slot_copies(slot) ? slot_copies(slot)->outer
                             : (struct cprof_arc *)(slot->target - slot_kind(slot));
}

/* The next three are repeated in assembly. The first two give byte offsets, yet to be masked. */
static inline uint64_t slot_home(const struct arc_key *call)
{
    /* Calls are at least 5 bytes apart, and slots 16. Calls that were inlined in one function all
     * have its site, and differ in pc - callee, which otherwise is just the size of a prologue. */
    return hook_sees_inlining(call->flags) ? 4 * call->site + call->pc - call->callee
                                           : 3 * call->site;
}

static inline uint64_t slot_overflow(const struct arc_key *call)
{
    return ((call->site << SITE_SHIFT) + call->pc) * SCATTER_FACTOR >> SCATTER_SHIFT;
}

/* Mixes the call with the function on top of the shadow stack and its distance from `position`, the
 * new frame's. One comparison then finds the arc and shows that the top frame is its caller: after
 * a longjmp, the top is another function or at another distance. Without a stack, `top` is NULL.
 * Changing `key_factor` retires every key at once. */
static inline uint64_t slot_key(const struct arc_key *call, uint64_t key_factor,
                                const struct frame *top, uintptr_t position)
{
    /* pc does not tell the callee: clang merges the hooks of functions inlined in two branches. */
    const uintptr_t callee = hook_names_callee(call->flags) ? call->callee << CALLEE_SHIFT : 0;
    uint64_t key = (((call->site + callee) << SITE_SHIFT) + call->pc) * key_factor;
    if (top)
        key += top->fingerprint - frame_fingerprint(0, position);
    if (!hook_names_callee(call->flags))
        return key;
    /* Where there are two kinds of position, a hook tries both, and only one may match. */
    return ARCH_FRAME_RECORDS && !(call->flags & CPROF_ARC_RECORD) ? ~key : key;
}

/* The slot of a loaded arc, or NULL. Like every pointer to a slot, it lasts until the next call
 * that takes an arena. */
struct slot *slot_find(const struct slot_table *table, const struct arc_key *key);

/* Makes sure that slot_add has room. False without memory. */
bool slot_table_reserve(struct slot_table *table, struct arena *arena);

/* Gives a target that is in no slot one, with no key. */
struct slot *slot_add(struct slot_table *table, struct arena *arena, uintptr_t target);

/* The target that an arc like this had before its module was unloaded; or 0. */
uintptr_t slot_dormant_target(const struct slot_table *table, const struct cprof_arc *like);

/* Moves a busy arc from its overflow to its home, and whatever was there to its own overflow. */
struct slot *slot_move_home(struct slot_table *table, struct slot *slot);

/* Changes both words, so that a handler that jumps away in between leaves no false match. */
void slot_set(struct slot *slot, struct slot contents);
