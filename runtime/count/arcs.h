/* arcs.h: a lane's table of arcs.
 *
 * call_seqs counts only the outermost activation of a function, and of a caller-callee pair. Rather
 * than keep three sums on every call, an arc has up to two twins, used while its callee is active
 * (INNER) or its pair is (REPEAT). Each keeps one sum, and the reader adds up those that apply. */
#pragma once
#include "count/lane.h"

/* Matches no call and is never open. */
extern struct cprof_arc no_arc;

/* The third word of a key in a lane's `activities`. */
enum activity_key { KEY_FUNCTION, KEY_PAIR, KEY_NAME };

struct arc_key {
    uintptr_t pc, site, callee;
    cprof_ref caller;
};

static inline bool arc_is_open(const struct cprof_arc *arc)
{
    return arc->seqs < 0;
}

/* The arc of which this one is a twin, or else itself. Twins are in no chain. */
static inline struct cprof_arc *arc_base(struct cprof_arc *arc)
{
    return arc->flags & (CPROF_ARC_INNER | CPROF_ARC_REPEAT) ? arc->runtime_next : arc;
}

static inline struct arc_activity *arc_function(struct cprof_arc *arc)
{
    return arc_base(arc)->runtime_activity;
}

/* pc is not scrambled, so that the hooks of one function share a cache line of buckets. */
static inline uint64_t arc_hash(uintptr_t pc, uintptr_t site)
{
    return site * HASH_FACTOR + pc;
}

/* All that the fast paths compare: the arc, its caller and the caller's distance, mixed into 64
 * bits. `check_step` is the caller's frame check less the new one's. */
static inline uint64_t arc_plain_key(const struct cprof_arc *arc, uint64_t check_step)
{
    /* Under -pg the callee is the pc over again, and mcount has no register to spare for it. */
    const uint64_t without_callee = arc->flags & CPROF_ARC_PG ? arc->callee * CHECK_FACTOR : 0;
    return arc_hash(arc->pc, arc->site) * HASH_FACTOR + check_step + without_callee;
}

/* Arcs that need more work fail the first comparison, which spares the others a test. */
static inline uint64_t arc_fast_key(const struct cprof_arc *arc, uint64_t check_step)
{
    const uint64_t key = arc_plain_key(arc, check_step);
    return arc->flags & ARC_MAY_RECURSE ? ~key : key;
}

/* For a call under -pg that comes through code without hooks. */
static inline uint64_t arc_callback_key(const struct cprof_arc *arc, uint64_t check_step)
{
    return -arc_plain_key(arc, check_step);
}

/* Byte offset 0 is the bucket that is always empty; its arcs are kept after the last one. */
static inline size_t bucket_index(uint64_t hash, size_t slots)
{
    const size_t index = hash / sizeof(uintptr_t) & (slots - 1);
    return index ? index : slots;
}

static inline struct cprof_arc **arc_bucket(const struct lane *lane, uintptr_t pc, uintptr_t site)
{
    return &lane->arc_buckets[bucket_index(arc_hash(pc, site), lane->arc_slots)];
}

static inline struct cprof_arc *arc_find(const struct lane *lane, const struct arc_key *key)
{
    struct cprof_arc *arc = lane->arc_slots ? *arc_bucket(lane, key->pc, key->site) : NULL;
    while (arc && (arc->pc != key->pc || arc->site != key->site || arc->caller != key->caller ||
                   arc->callee != key->callee))
        arc = arc->runtime_next;
    return arc;
}

/* These two return NULL without memory. */
struct cprof_arc *arc_add(struct lane *lane, const struct arc_key *key, uint16_t flags);
/* The arc or the twin that a call made now must use. */
struct cprof_arc *arc_variant(struct lane *lane, struct cprof_arc *arc);

/* Sets aside the arcs of unloaded modules, and makes each of the others go through C once more. */
void arcs_refresh(struct lane *lane);

/* The calls that have moved the lane's clock, or were about to. */
uint64_t arcs_total_calls(const struct lane *lane);
