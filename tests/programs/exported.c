/* A little of all that an export must carry: threads, recursion, a cycle, a function with two
 * callers, time in libc and allocations. An argument is the second thread's name; a second one
 * asks for a different mix of calls. */
#include "support/program.h"
#include <pthread.h>
#include <sys/prctl.h>

enum { BLOCK_SIZE = 1 << 20 };

/* Unlike time, which a busy machine samples in lumps, this gives the same stacks on every run. */
HELPER void allocate_kib(size_t kib)
{
    char *volatile block = malloc(kib * 1024);
    free(block);
}

COUNTED static void work(int milliseconds)
{
    allocate_kib((size_t)milliseconds * 50);
    burn_ms(milliseconds); /* the hot line */
}

/* NOLINTNEXTLINE(misc-no-recursion): recursion is what is measured. */
COUNTED static int fib(int n)
{
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

static void pong(int rounds);

/* NOLINTNEXTLINE(misc-no-recursion): a cycle is what is measured. */
COUNTED static void ping(int rounds)
{
    work(20);
    pong(rounds);
    KEEP();
}

/* NOLINTNEXTLINE(misc-no-recursion): a cycle is what is measured. */
COUNTED static void pong(int rounds)
{
    allocate_kib(1);
    burn_ms(10);
    if (rounds > 1)
        ping(rounds - 1);
    KEEP();
}

COUNTED static void clear(void)
{
    char *volatile block = malloc(BLOCK_SIZE);
    EXPECT(block != NULL);
    for (int64_t end = clock_us(CLOCK_THREAD_CPUTIME_ID) + 30000;
         clock_us(CLOCK_THREAD_CPUTIME_ID) < end;)
        memset(block, 1, BLOCK_SIZE);
    free(block);
}

LEAF(only_before)
LEAF(only_after)

COUNTED static void *second(void *name)
{
    prctl(PR_SET_NAME, name);
    work(40);
    EXPECT(fib(10) == 55);
    return NULL;
}

int main(int argc, char **argv)
{
    static char usual_name[] = "second";
    pthread_t thread;
    EXPECT(pthread_create(&thread, NULL, second, argc > 1 ? argv[1] : usual_name) == 0);
    ping(3);
    clear();
    EXPECT(fib(argc > 2 ? 16 : 15) > 0);
    if (argc > 2)
        only_after();
    else
        only_before();
    EXPECT(pthread_join(thread, NULL) == 0);
    return 0;
}
