/* item_chain.h: a list of the file's items that the runtime can also read back. */
#pragma once
#include "base/arena.h"
#include "file/store.h"

struct chain_link {
    struct cprof_record *record;
    const struct chain_link *older;
};

struct item_chain {
    struct item_list list;
    const struct chain_link *newest;
};

/* As list_reserve. Commit the item with list_commit. */
void *chain_reserve(struct item_chain *chain, struct arena *arena, cprof_ref *ref);

/* A walk over the committed items, in no particular order. */
struct chain_walk {
    const struct chain_link *link;
    uint32_t index;
};

static inline struct chain_walk chain_walk(const struct item_chain *chain)
{
    return (struct chain_walk){chain->newest, 0};
}

/* NULL after the last. */
static inline void *chain_next(struct chain_walk *walk)
{
    while (walk->link && walk->index == walk->link->record->count)
        *walk = (struct chain_walk){walk->link->older, 0};
    if (!walk->link)
        return NULL;
    struct cprof_record *record = walk->link->record;
    return (uint8_t *)(record + 1) + (size_t)walk->index++ * record->item_size;
}
