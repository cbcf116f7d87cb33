/* timed CALLS: calls a small function that may be timed, and as often one that never is. */
#include <stdio.h>
#include <stdlib.h>

static volatile long sum;

__attribute__((noinline)) static void chosen(void)
{
    sum += 2;
}

__attribute__((noinline)) static void other(void)
{
    sum += 1;
}

__attribute__((noinline, used)) static void seldom(void)
{
    sum *= 1;
}

int main(int argc, char **argv)
{
    for (long calls = argc > 1 ? strtol(argv[1], NULL, 10) : 0; calls > 0; calls--) {
        chosen();
        other();
    }
    seldom();
    printf("%ld\n", sum);
    return 0;
}
