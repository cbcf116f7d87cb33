#include "count/item_chain.h"

#include "base/system.h"

void *chain_reserve(struct item_chain *chain, struct arena *arena, cprof_ref *ref)
{
    void *item = list_reserve(&chain->list, ref);
    if (!item || (chain->newest && chain->newest->record == chain->list.record))
        return item;
    struct chain_link *link = arena_take(arena, sizeof *link);
    if (!link)
        return NULL;
    *link = (struct chain_link){chain->list.record, chain->newest};
    publish(&chain->newest, link);
    return item;
}
