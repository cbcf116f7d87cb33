/* For the page: a callback through libc, a function with two contexts, memory that grows and
 * shrinks after a snapshot, and requests of which every tenth is slow. */
#include "support/program.h"
#include <cprof.h>

static void *volatile dropped, *volatile kept;

LEAF(leaf)

COUNTED static void shared(int times)
{
    for (int i = 0; i < times; i++)
        leaf();
}

COUNTED static void left(void)
{
    shared(12);
    KEEP();
}

COUNTED static void right(void)
{
    shared(280);
    KEEP();
}

COUNTED static int compare(const void *first, const void *second)
{
    burn_ms(60);
    return *(const int *)first - *(const int *)second;
}

COUNTED static void sorter(void)
{
    int pair[] = {2, 1};
    qsort(pair, 2, sizeof *pair, compare);
    EXPECT(pair[0] == 1);
}

COUNTED static void shrinks(void)
{
    dropped = malloc(1 << 20);
}

COUNTED static void grows(void)
{
    kept = malloc(1 << 18);
}

COUNTED static void request(int number)
{
    if (number % 10 == 0)
        sleep_ms(100);
    KEEP();
}

int main(void)
{
    shrinks();
    EXPECT(cprof_snapshot("early.out") == 0);
    free(dropped);
    grows();
    left();
    right();
    sorter();
    sleep_ms(100); /* Or a wall sample in the first request may be placed by one in sorter. */
    for (int i = 0; i < 30; i++)
        request(i);
    return 0;
}
