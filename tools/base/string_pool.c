#include "base/string_pool.h"

#include <string.h>

static uint64_t hash_text(const char *text, size_t length)
{
    uint64_t hash = 0xcbf29ce484222325U; /* FNV-1a. */
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (uint8_t)text[i]) * 0x100000001b3U;
    return hash;
}

uint32_t string_id(struct string_pool *pool, const char *text, size_t length)
{
    length = strnlen(text, length);
    const uint64_t hash = hash_text(text, length);
    const uint32_t fresh = (uint32_t)pool->texts.count;
    for (uint32_t collisions = 0;; collisions++) {
        const uint32_t id = map_intern(&pool->by_hash, hash, collisions, fresh);
        if (id == fresh) {
            char *copy = memcpy(allocate(length + 1, 1), text, length);
            array_push(&pool->texts, copy);
            return id;
        }
        const char *known = pool->texts.items[id];
        if (strncmp(known, text, length) == 0 && known[length] == '\0')
            return id;
    }
}

const char *string_intern(struct string_pool *pool, const char *text)
{
    if (!text)
        return NULL;
    const uint32_t id = string_id(pool, text, strlen(text));
    return pool->texts.items[id];
}

void string_pool_free(struct string_pool *pool)
{
    for (size_t i = 0; i < pool->texts.count; i++)
        free(pool->texts.items[i]);
    array_free(&pool->texts);
    map_free(&pool->by_hash);
}
