#include "base/index.h"

#include "base/system.h"

static bool grow(struct index *index, struct arena *arena)
{
    struct index grown = {.count = index->count,
                          .capacity = index->capacity ? index->capacity * 2 : 16};
    grown.entries = arena_take_populated(arena, grown.capacity * sizeof *grown.entries);
    if (!grown.entries)
        return false;
    for (size_t i = 0; i < index->capacity; i++)
        if (index->entries[i].value)
            *index_entry_for(&grown, index->entries[i].key) = index->entries[i];
    const struct index old = *index;
    /* A handler that jumps away between the stores leaves a table that is only used in part. */
    index->entries = grown.entries;
    signal_fence();
    index->capacity = grown.capacity;
    arena_discard(old.entries, old.capacity * sizeof *old.entries);
    return true;
}

void index_put(struct index *index, struct arena *arena, struct index_key key, uintptr_t value)
{
    if (index->count >= index->capacity / 2 && !grow(index, arena))
        return;
    struct index_entry *entry = index_entry_for(index, key);
    index->count += !entry->value;
    entry->key = key;
    signal_fence();
    entry->value = value;
}
