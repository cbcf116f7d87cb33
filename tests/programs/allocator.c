/* A malloc of the program's own, for a program or a library. Its lock is not reentrant, so a hook
 * that allocated would be caught. */
#include "allocator.h"
#include "support/program.h"

#include <malloc.h>
#include <pthread.h>

enum { ARENA_SIZE = 64 << 20, ALIGNMENT = 16 };

static _Alignas(4096) char arena[ARENA_SIZE];
static size_t used;
static long blocks;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local volatile int inside __attribute__((tls_model("initial-exec")));

COUNTED static void *carve(size_t alignment, size_t size)
{
    used = (used + sizeof size + alignment - 1) / alignment * alignment;
    char *block = arena + used;
    used += size;
    EXPECT(used <= ARENA_SIZE);
    memcpy(block - sizeof size, &size, sizeof size);
    blocks++;
    return block;
}

COUNTED void *aligned_alloc(size_t alignment, size_t size)
{
    EXPECT(!inside++);
    pthread_mutex_lock(&lock);
    void *block = carve(alignment, size);
    pthread_mutex_unlock(&lock);
    inside--;
    return block;
}

COUNTED void *malloc(size_t size)
{
    void *block = aligned_alloc(ALIGNMENT, size);
    KEEP();
    return block;
}

COUNTED void *calloc(size_t count, size_t size)
{
    void *block = aligned_alloc(ALIGNMENT, count * size);
    KEEP();
    return block;
}

COUNTED void *realloc(void *old, size_t size)
{
    size_t old_size = 0;
    void *block = aligned_alloc(ALIGNMENT, size);
    if (!old)
        return block;
    memcpy(&old_size, (char *)old - sizeof size, sizeof size);
    return memcpy(block, old, old_size < size ? old_size : size);
}

COUNTED void free(void *block)
{
    EXPECT(!block || arena_holds(block));
}

UNCOUNTED bool arena_holds(const void *block)
{
    return (uintptr_t)block - (uintptr_t)arena < ARENA_SIZE;
}

UNCOUNTED long arena_blocks(void)
{
    return blocks;
}
