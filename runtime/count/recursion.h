/* recursion.h: counts the calls of a function that is already active.
 *
 * A function's call_seqs come only from its outermost calls, and a caller-callee pair's from the
 * pair's. Rather than keep three sums on every call, an arc that recurses gets two copies.
 * Each of the three keeps one sum, and the reader adds up those that apply:
 *
 *   main -> f      the arc itself   f was not active    counts for f and for main -> f
 *      f -> f      its INNER copy   the pair was not    counts for f -> f
 *      f -> f      its REPEAT copy  the pair was        counts only calls                      */
#pragma once
#include "count/functions.h"
#include "count/item_chain.h"

struct copies {
    struct cprof_arc *outer;
    struct cprof_arc *inner, *repeat; /* NULL until they are needed. */
    /* Shared by the arcs between the same two functions. While the arc that it holds is open, the
     * pair is active. Otherwise it is only if the callee's outermost call came from this caller. */
    const struct cprof_arc **pair;
};

/* The one of the three that a call made now must use; NULL if that has yet to be made. */
static inline struct cprof_arc *copies_choose(const struct copies *copies,
                                              struct function_state *callee)
{
    if (arc_is_open(*copies->pair))
        return copies->repeat;
    if (!arc_is_open(callee->latest)) {
        callee->latest = copies->outer;
        return copies->outer;
    }
    if (callee->latest->caller == copies->outer->caller) {
        *copies->pair = callee->latest;
        return copies->repeat;
    }
    if (copies->inner)
        *copies->pair = copies->inner;
    return copies->inner;
}

/* These two return NULL without memory. `pairs` is a lane's index of them. */
struct copies *copies_new(struct cprof_arc *outer, struct index *pairs, struct arena *arena);
/* As copies_choose, but adds the copy to `arcs` if need be. */
struct cprof_arc *copies_choose_or_add(struct copies *copies, struct function_state *callee,
                                       struct item_chain *arcs, struct arena *arena);
