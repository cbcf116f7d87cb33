/* arcs.h: a lane's table of arcs.
 *
 * call_seqs counts only the outermost activation of a function, and of a caller-callee pair. Rather
 * than keep three sums on every call, an arc has up to two twins, used while its callee is active
 * (INNER) or its pair is (REPEAT). Each keeps one sum, and the reader adds up those that apply. */
#pragma once
#include "count/lane.h"

/* Is never open. */
extern struct cprof_arc no_arc;

/* The third word of a key in a lane's `activities`. */
enum activity_key { KEY_FUNCTION, KEY_PAIR };

struct arc_key {
    uintptr_t pc, site, callee;
    cprof_ref caller;
};

static inline bool tally_is_open(const struct cprof_tally *tally)
{
    return tally->seqs < 0;
}

/* A REPEAT twin's may be open any number of times, and means nothing. */
static inline bool tally_keeps_seqs(const struct cprof_tally *tally)
{
    return !(tally->arc->flags & CPROF_ARC_REPEAT);
}

static inline void tally_open(struct cprof_tally *tally, int64_t clock)
{
    if (tally_keeps_seqs(tally))
        store_relaxed(&tally->seqs, tally->seqs + clock);
}

/* An exit hook that a handler jumped out of may have closed it already. */
static inline void tally_close(struct cprof_tally *tally, int64_t clock)
{
    if (tally_is_open(tally) && tally_keeps_seqs(tally))
        store_relaxed(&tally->seqs, tally->seqs - clock);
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

/* pc is not scrambled, so that the hooks of one function share a page of the table. */
static inline uint64_t arc_hash(uintptr_t pc, uintptr_t site)
{
    return site * SITE_FACTOR + pc;
}

static inline struct cprof_arc **arc_bucket(const struct lane *lane, uintptr_t pc, uintptr_t site)
{
    return &lane->arc_buckets[arc_hash(pc, site) / sizeof(uintptr_t) & (lane->arc_slots - 1)];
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

bool arc_is_loaded(const struct cprof_arc *arc);

/* Sets aside the arcs of unloaded modules, and brings back those of modules that have returned. */
void arcs_refresh(struct lane *lane);
