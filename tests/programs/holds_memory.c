/* One function churns 100 MB, one holds 5 MB that another thread frees, and one leaks 2,100 bytes.
 * With an argument it is then killed. */
#include "support/threading.h"

#include <malloc.h>
#include <signal.h>

enum { HELD = 5000 };
static void *volatile held[HELD], *volatile lost;

COUNTED static void *allocate(size_t size)
{
    void *volatile block = malloc(size);
    EXPECT(block);
    return block;
}

COUNTED static void churns(void)
{
    for (int i = 0; i < 1000; i++)
        free(allocate(100000));
}

COUNTED static void holds(void)
{
    for (int i = 0; i < HELD; i++)
        held[i] = allocate(1000);
}

COUNTED static void leaks(void)
{
    for (int i = 0; i < 21; i++)
        lost = allocate(100);
}

COUNTED static void *frees(void *unused)
{
    for (int i = 0; i < HELD; i++)
        free(held[i]);
    return unused;
}

COUNTED static void first_size(void)
{
    lost = malloc(10);
}

/* Leaves one block of 300 bytes. */
COUNTED static void resizes(void)
{
    volatile size_t too_much = SIZE_MAX / 2;
    lost = realloc(lost, 200000);
    lost = realloc(lost, 300);
    EXPECT(lost && !realloc(lost, too_much));
    void *volatile other = realloc(NULL, 40);
    other = realloc(other, 0); /* NOLINT(clang-analyzer-optin.portability.UnixAPI) */
    free(other);
}

COUNTED static void frees_each_kind(void)
{
    void *block = NULL;
    EXPECT(posix_memalign(&block, 256, 1) == 0);
    void *volatile blocks[] = {block, calloc(7, 11), aligned_alloc(64, 640), memalign(128, 2000)};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        free(blocks[i]);
}

int main(int argc, char **argv)
{
    (void)argv;
    churns();
    holds();
    run_threads(1, frees);
    leaks();
    first_size();
    resizes();
    frees_each_kind();
    if (argc > 1)
        raise(SIGKILL);
    return 0;
}
