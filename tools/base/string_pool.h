/* string_pool.h: keeps one copy of each string, so equal strings have equal addresses and ids. */
#pragma once
#include "base/map.h"
#include "base/memory.h"

/* Zero is an empty pool. Ids count from 0 and index `texts`. */
struct string_pool {
    ARRAY(char *) texts;
    struct map by_hash;
};

uint32_t string_id(struct string_pool *pool, const char *text, size_t length);

/* The pool's copy, valid until the pool is freed. NULL stays NULL. */
const char *string_intern(struct string_pool *pool, const char *text);

void string_pool_free(struct string_pool *pool);
