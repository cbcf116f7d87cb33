#include "base/arena.h"

#include <string.h>
#include <sys/mman.h>

#include "base/fork.h"
#include "base/pages.h"

enum { CHUNKS_PER_MAPPING = 8, LARGE_SIZE = CHUNK_SIZE / 2, HUGE_PAGE = 2 << 20 };

struct arena_block {
    struct arena_block *next;
    size_t mapped_size; /* 0 for a chunk. */
};

static struct chunk_pool {
    struct lock lock;
    struct arena_block *returned;
    uintptr_t fresh, fresh_end;
} pool RESET_ON_FORK;

void *chunk_take(void)
{
    if (lock_is_mine(&pool.lock))
        return NULL;
    lock_acquire(&pool.lock);
    if (!pool.returned && pool.fresh == pool.fresh_end) {
        const uintptr_t pages = (uintptr_t)pages_map((size_t)(CHUNKS_PER_MAPPING + 1) * CHUNK_SIZE);
        pool.fresh = round_up(pages, CHUNK_SIZE);
        pool.fresh_end = pages ? pool.fresh + (size_t)CHUNKS_PER_MAPPING * CHUNK_SIZE : 0;
    }
    void *chunk = pool.returned;
    if (pool.returned) {
        pool.returned = pool.returned->next;
    } else if (pool.fresh) {
        chunk = (void *)pool.fresh;
        pool.fresh += CHUNK_SIZE;
    }
    lock_release(&pool.lock);
    return chunk;
}

void chunk_return(void *chunk)
{
    struct arena_block *block = chunk;
    if (lock_is_mine(&pool.lock))
        return;
    lock_acquire(&pool.lock);
    block->next = pool.returned;
    pool.returned = block;
    lock_release(&pool.lock);
}

static void *add_block(struct arena *arena, struct arena_block *block, size_t mapped_size)
{
    if (!block)
        return NULL;
    *block = (struct arena_block){arena->blocks, mapped_size};
    arena->blocks = block;
    return block + 1;
}

void *arena_take(struct arena *arena, size_t size)
{
    size = round_up(size, sizeof(struct arena_block));
    if (size > LARGE_SIZE) {
        const size_t mapped_size = size + sizeof(struct arena_block);
        return add_block(arena, pages_map(mapped_size), mapped_size);
    }
    if (size > arena->left) {
        uint8_t *room = add_block(arena, chunk_take(), 0);
        if (!room)
            return NULL;
        arena->next = room;
        signal_fence(); /* A handler that jumps away between the stores leaves too little left. */
        arena->left = CHUNK_SIZE - sizeof(struct arena_block);
    }
    uint8_t *memory = arena->next;
    arena->left -= size;
    signal_fence();
    arena->next += size;
    return memset(memory, 0, size);
}

static struct address_range range_of(const void *memory, size_t size)
{
    return (struct address_range){(uintptr_t)memory, (uintptr_t)memory + size};
}

void *arena_take_populated(struct arena *arena, size_t size)
{
    const bool is_huge = size >= HUGE_PAGE;
    uint8_t *memory = arena_take(arena, size + (is_huge ? HUGE_PAGE : 0));
    if (!memory || size <= LARGE_SIZE)
        return memory;
    if (is_huge) {
        memory += -(uintptr_t)memory % HUGE_PAGE;
        pages_advise(range_of(memory, size), MADV_HUGEPAGE);
    }
    pages_populate(range_of(memory, size));
    return memory;
}

void arena_discard(void *memory, size_t size)
{
    if (size > CHUNK_SIZE)
        pages_advise(range_of(memory, size), MADV_DONTNEED);
}

void arena_release(struct arena *arena)
{
    for (struct arena_block *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        if (block->mapped_size)
            pages_unmap(block, block->mapped_size);
        else
            chunk_return(block);
    }
    *arena = (struct arena){0};
}
