/* map.h: a hash table from a pair of integers to an index. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#define NO_ID UINT32_MAX

/* Zero is an empty map. */
struct map {
    struct map_entry *entries;
    size_t count, capacity;
};

/* NO_ID if the key is absent. */
uint32_t map_get(const struct map *map, uint64_t first, uint32_t second);

/* The key's index, after giving it `fresh` if it had none. `fresh` is not NO_ID. */
uint32_t map_intern(struct map *map, uint64_t first, uint32_t second, uint32_t fresh);

/* For a key that will soon be looked up. */
void map_prefetch(const struct map *map, uint64_t first, uint32_t second);

void map_free(struct map *map);
