/* open_arc.h: an arc as the shadow stack sees it. count/arcs.h makes and finds them. */
#pragma once
#include "base/system.h"
#include "cprof_format.h"

/* A function, or a caller-callee pair. */
struct arc_activity {
    const struct cprof_tally *latest; /* If it may recurse: it is active while this is open. */
    cprof_ref name;                   /* A function's first arc, by which its callees name it. */
    uint32_t slot_hint; /* How far from its position a return address was last found. */
    /* The rest is for count/recursion.c. */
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

/* Is never open. */
extern struct cprof_arc no_arc;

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
