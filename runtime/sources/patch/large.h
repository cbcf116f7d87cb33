/* large.h: saves page faults on memory that will be used all over. */
#pragma once
#include "base/address_range.h"
#include "base/arena.h"

/* Only for speed: says that all of them will be written. */
void pages_populate(struct address_range pages);

/* As arena_take, but populated, and in huge pages if it fills any. */
void *large_take(struct arena *arena, size_t size);
