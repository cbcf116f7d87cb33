#include "count/recursion.h"

struct copies *copies_new(struct cprof_arc *outer, struct index *pairs, struct arena *arena)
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
    struct copies *copies = arena_take(arena, sizeof *copies);
    if (copies)
        *copies = (struct copies){.outer = outer, .pair = pair};
    return copies;
}

struct cprof_arc *copies_choose_or_add(struct copies *copies, struct function_state *callee,
                                       struct item_chain *arcs, struct arena *arena)
{
    struct cprof_arc *copy = copies_choose(copies, callee);
    if (copy)
        return copy;
    copy = chain_reserve(arcs, arena, NULL);
    if (!copy)
        return NULL;
    const bool repeats = arc_is_open(*copies->pair);
    *copy = *copies->outer; /* NOLINT(clang-analyzer-core.NullDereference): copies_new set it. */
    copy->calls = copy->first_seq = 0;
    copy->seqs = 0;
    copy->flags |= repeats ? CPROF_ARC_REPEAT : CPROF_ARC_INNER;
    list_commit(&arcs->list);
    publish(repeats ? &copies->repeat : &copies->inner, copy);
    return copies_choose(copies, callee);
}
