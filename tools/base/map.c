#include "base/map.h"

#include "base/memory.h"
#include "base/prefetch.h"

struct map_entry {
    uint64_t first;
    uint32_t second;
    uint32_t index_plus_one; /* So that zeroed memory is empty. */
};

static size_t first_slot(uint64_t first, uint32_t second)
{
    uint64_t hash = (first ^ first >> 32) * 0x9e3779b97f4a7c15U + second;
    hash = (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9U;
    return hash >> 32;
}

static struct map_entry *find_entry(const struct map *map, uint64_t first, uint32_t second)
{
    for (size_t slot = first_slot(first, second);; slot++) {
        struct map_entry *entry = &map->entries[slot & (map->capacity - 1)];
        if (!entry->index_plus_one || (entry->first == first && entry->second == second))
            return entry;
    }
}

static void grow(struct map *map)
{
    const struct map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->entries = allocate(map->capacity, sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].index_plus_one)
            *find_entry(map, old.entries[i].first, old.entries[i].second) = old.entries[i];
    free(old.entries);
}

uint32_t map_get(const struct map *map, uint64_t first, uint32_t second)
{
    return map->capacity ? find_entry(map, first, second)->index_plus_one - 1 : NO_ID;
}

uint32_t map_intern(struct map *map, uint64_t first, uint32_t second, uint32_t fresh)
{
    if (map->count >= map->capacity / 4 * 3)
        grow(map);
    struct map_entry *entry = find_entry(map, first, second);
    if (!entry->index_plus_one) {
        *entry = (struct map_entry){first, second, fresh + 1};
        map->count++;
    }
    return entry->index_plus_one - 1;
}

void map_prefetch(const struct map *map, uint64_t first, uint32_t second)
{
    if (map->capacity)
        prefetch(&map->entries[first_slot(first, second) & (map->capacity - 1)]);
}

void map_free(struct map *map)
{
    free(map->entries);
    *map = (struct map){0};
}
