/* allocations.c: nothing but malloc and free, in assorted sizes. Usage: allocations COUNT. */
#include <stdio.h>
#include <stdlib.h>

enum { LIVE_BLOCKS = 64 };

static void *volatile blocks[LIVE_BLOCKS];

__attribute__((noinline)) static void replace_block(unsigned long turn)
{
    free(blocks[turn % LIVE_BLOCKS]);
    blocks[turn % LIVE_BLOCKS] = malloc(16 + turn % 200);
}

int main(int argc, char **argv)
{
    unsigned long count = argc == 2 ? strtoul(argv[1], NULL, 10) : 0;
    for (unsigned long turn = 0; turn < count; turn++)
        replace_block(turn);
    printf("%lu\n", count);
    return 0;
}
