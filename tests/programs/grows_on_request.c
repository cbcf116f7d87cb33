/* Takes a snapshot, after which one function's blocks grow by 3,000 bytes and another's shrink by
 * as many bytes as the argument says. */
#include "support/program.h"

#include <cprof.h>

static void *volatile block;

COUNTED static void grows(void)
{
    block = malloc(1000);
}

COUNTED static void steady(void)
{
    block = malloc(50000);
}

COUNTED static void *shrinks(size_t size)
{
    block = malloc(size);
    return block;
}

int main(int argc, char **argv)
{
    steady();
    void *early = shrinks((size_t)number_argument(argc, argv, 1, 1));
    for (volatile int i = 0; i < 5; i++) {
        if (i == 2) {
            EXPECT(cprof_snapshot("before.out") == 0);
            free(early);
        }
        grows();
    }
    return 0;
}
