/* index.h: a hash table from three words to a nonzero word, for one owner at a time. */
#pragma once
#include "base/arena.h"

struct index_key {
    uint64_t a, b, c;
};

struct index_entry {
    struct index_key key;
    uintptr_t value; /* 0 while the entry is empty. */
};

/* Zero is an empty index. */
struct index {
    struct index_entry *entries;
    size_t count, capacity;
};

static inline struct index_entry *index_entry_for(const struct index *index, struct index_key key)
{
    const uint64_t hash =
        key.a * 0x9e3779b97f4a7c15U + key.b * 0xbf58476d1ce4e5b9U + key.c * 0x94d049bb133111ebU;
    for (size_t slot = hash >> 36;; slot++) {
        struct index_entry *entry = &index->entries[slot & (index->capacity - 1)];
        if (!entry->value ||
            (entry->key.a == key.a && entry->key.b == key.b && entry->key.c == key.c))
            return entry;
    }
}

/* 0 if the key is absent. */
static inline uintptr_t index_get(const struct index *index, struct index_key key)
{
    return index->capacity ? index_entry_for(index, key)->value : 0;
}

/* Without memory the key stays absent; what is then made twice, the reader adds up. */
void index_put(struct index *index, struct arena *arena, struct index_key key, uintptr_t value);
