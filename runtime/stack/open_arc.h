/* open_arc.h: an arc as the shadow stack sees it. count/arcs.h makes and finds them.
 *
 * An arc's `seqs` sums the call numbers that passed while its calls were open. The lane's clock is
 * -1 less the calls so far: entry adds it and exit subtracts it. So `seqs` is negative exactly
 * while a call is open, and a reader can finish that call after a crash. */
#pragma once
#include "base/system.h"
#include "cprof_arc_kinds.h"

/* Stands where there is none, and is never open. */
extern struct cprof_arc no_arc;

/* Whether it counts recursive calls: see count/recursion.h. */
static inline bool arc_is_copy(const struct cprof_arc *arc)
{
    return arc->flags & (CPROF_ARC_INNER | CPROF_ARC_REPEAT);
}

/* A REPEAT copy may be open any number of times, so its `seqs` means nothing. */
static inline bool arc_keeps_seqs(const struct cprof_arc *arc)
{
    return !(arc->flags & CPROF_ARC_REPEAT);
}

/* For one that keeps seqs. */
static inline bool arc_is_open(const struct cprof_arc *arc)
{
    return arc->seqs < 0;
}

static inline void arc_open(struct cprof_arc *arc, int64_t clock)
{
    if (arc_keeps_seqs(arc))
        store_relaxed(&arc->seqs, arc->seqs + clock);
}

/* An exit hook that a handler jumped out of may have closed it already. */
static inline void arc_close(struct cprof_arc *arc, int64_t clock)
{
    if (arc_is_open(arc) && arc_keeps_seqs(arc))
        store_relaxed(&arc->seqs, arc->seqs - clock);
}
