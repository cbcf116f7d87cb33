/* arena.h: private memory without malloc. */
#pragma once
#include <stddef.h>
#include <stdint.h>

enum { CHUNK_SIZE = 1 << 16 };

/* CHUNK_SIZE bytes aligned to their size and not zeroed, or NULL. Chunks are reused, not unmapped.
 */
void *chunk_take(void);
void chunk_return(void *chunk);

/* One owner at a time. Zero is an empty arena. */
struct arena {
    uint8_t *next;
    size_t left;
    struct arena_block *blocks;
};

/* Zeroed and 16-byte aligned, or NULL. */
void *arena_take(struct arena *arena, size_t size);
/* The same, for a piece that will be used all over: it gets its pages at once, and huge ones if it
 * fills any. */
void *arena_take_populated(struct arena *arena, size_t size);
/* For memory that is no longer needed: a large piece stops taking up room, and reads as zeros. */
void arena_discard(void *memory, size_t size);
void arena_release(struct arena *arena);
