#include "count/recursion.h"

struct twins *twins_new(struct cprof_arc *outer, struct index *pairs, struct arena *arena)
{
    const struct index_key key = {outer->function, outer->caller, 0};
    const struct cprof_arc **pair = (const struct cprof_arc **)index_get(pairs, key);
    if (!pair) {
        pair = (const struct cprof_arc **)arena_take(arena, sizeof(uintptr_t));
        if (!pair)
            return NULL;
        *pair = &no_arc;
        index_put(pairs, arena, key, (uintptr_t)pair);
    }
    struct twins *twins = arena_take(arena, sizeof *twins);
    if (twins)
        *twins = (struct twins){.outer = outer, .pair = pair};
    return twins;
}

struct cprof_arc *twins_choose_or_add(struct twins *twins, struct function_state *callee,
                                      struct item_chain *arcs, struct arena *arena)
{
    struct cprof_arc *twin = twins_choose(twins, callee);
    if (twin)
        return twin;
    twin = chain_reserve(arcs, arena, NULL);
    if (!twin)
        return NULL;
    const bool repeats = arc_is_open(*twins->pair);
    *twin = *twins->outer; /* NOLINT(clang-analyzer-core.NullDereference): twins_new set it. */
    twin->calls = twin->first_seq = 0;
    twin->seqs = 0;
    twin->flags |= repeats ? CPROF_ARC_REPEAT : CPROF_ARC_INNER;
    list_commit(&arcs->list);
    publish(repeats ? &twins->repeat : &twins->inner, twin);
    return twins_choose(twins, callee);
}
