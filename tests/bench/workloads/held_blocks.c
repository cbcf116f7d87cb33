/* held_blocks.c: each thread keeps some small blocks of its own, and replaces them in turn.
 * Usage: held_blocks THREADS BLOCKS ALLOCATIONS, the last two for each thread. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS_MAX = 64 };

static unsigned long block_count, allocations;

static void *replace_blocks(void *unused)
{
    void **blocks = calloc(block_count, sizeof *blocks);
    for (unsigned long turn = 0; blocks && turn < allocations; turn++) {
        free(blocks[turn % block_count]);
        blocks[turn % block_count] = malloc(16 + turn % 41);
    }
    return blocks ? blocks : unused;
}

int main(int argc, char **argv)
{
    const unsigned long count = argc == 4 ? strtoul(argv[1], NULL, 10) : 0;
    if (!count || count > THREADS_MAX)
        return 2;
    block_count = strtoul(argv[2], NULL, 10);
    allocations = strtoul(argv[3], NULL, 10);
    pthread_t threads[THREADS_MAX];
    for (unsigned long i = 0; i < count; i++)
        if (pthread_create(&threads[i], NULL, replace_blocks, NULL) != 0)
            return 1;
    for (unsigned long i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    printf("%lu\n", allocations);
    return 0;
}
