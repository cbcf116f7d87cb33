/* arcs.h: a lane's table of arcs.
 *
 * call_seqs counts only the outermost activation of a function, and of a caller-callee pair. Rather
 * than keep three sums on every call, an arc has up to two twins, used while its callee is active
 * (INNER) or its pair is (REPEAT). Each keeps one sum, and the reader adds up those that apply. */
#pragma once
#include "count/lane.h"

/* The third word of a key in a lane's `activities`. */
enum activity_key { KEY_FUNCTION, KEY_PAIR };

struct arc_key {
    uintptr_t pc, site, callee;
    cprof_ref caller;
};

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
