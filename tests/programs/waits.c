/* Runs or waits in the way that the argument names. */
#include "support/program.h"

#include <alloca.h>
#include <pthread.h>

LEAF(returns_at_once)

COUNTED static void runs(void)
{
    for (int i = 0; i < 20; i++) {
        returns_at_once();
        burn_ms(10);
    }
}

COUNTED static void sleeps_plainly(void)
{
    sleep_ms(100);
}

static void litters(int depth);
static void (*volatile litters_by_pointer)(int) = litters;

/* Leaves frames where the next function's buffer will be. Any function may seem to have been
 * called by the indirect calls. */
COUNTED static void litters(int depth)
{
    if (depth % 2)
        litters(depth - 1);
    else if (depth)
        litters_by_pointer(depth - 1);
    KEEP();
}

COUNTED static void sleeps_after_alloca(size_t size)
{
    volatile char *buffer = alloca(size);
    buffer[0] = 1;
    sleep_ms(100);
    EXPECT(buffer[0] == 1);
}

COUNTED static void sleeping(size_t size)
{
    sleeps_plainly();
    litters(100);
    sleeps_after_alloca(size);
    KEEP();
}

int main(int argc, char **argv)
{
    EXPECT(argc == 2);
    if (!strcmp(argv[1], "running"))
        runs();
    if (!strcmp(argv[1], "sleeping"))
        sleeping(100 * strlen(argv[1]));
    if (!strcmp(argv[1], "last_words")) {
        puts("last words");
        pthread_exit(NULL);
    }
}
