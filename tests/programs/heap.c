/* Allocates known amounts in every way that C has. */
#include "support/threading.h"

#include <malloc.h>

HELPER void release(void *block, size_t alignment)
{
    __asm__ volatile("" : : "r"(block) : "memory");
    EXPECT(block && (uintptr_t)block % alignment == 0);
    free(block);
}

COUNTED static void *blocks(void *unused)
{
    for (int i = 0; i < 1000; i++)
        release(malloc(100), 16);
    return unused;
}

COUNTED static void zeroed(void)
{
    release(calloc(7, 11), 16);
}

COUNTED static void grows(void)
{
    char *volatile block = malloc(10);
    EXPECT(block);
    *block = 'x';
    block = realloc(block, 5000);
    EXPECT(block && *block == 'x');
    release(block, 16);
}

COUNTED static void aligned(void)
{
    void *block = NULL;
    EXPECT(posix_memalign(&block, 256, 1) == 0);
    release(block, 256);
    release(aligned_alloc(64, 640), 64);
    release(memalign(128, 2000), 128);
}

COUNTED static void refused(void)
{
    volatile size_t too_much = SIZE_MAX / 2;
    void *volatile block = malloc(too_much);
    EXPECT(!block && errno == ENOMEM);
    block = calloc(too_much, 4);
    EXPECT(!block);
}

COUNTED static void through_libc(void)
{
    char *(*volatile copy)(const char *) = strdup;
    release(copy("twelve bytes"), 1);
}

COUNTED static void parent(void)
{
    zeroed();
    grows();
    aligned();
    refused();
    through_libc();
    KEEP();
}

int main(void)
{
    run_threads(4, blocks);
    parent();
    return 0;
}
