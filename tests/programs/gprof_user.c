/* One thread, since glibc's profiler loses calls on more. */
#include "support/program.h"

LEAF(leaf)

/* NOLINTNEXTLINE(misc-no-recursion): recursion is what is measured. */
COUNTED static int fib(int n)
{
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

COUNTED static void work(void)
{
    burn_ms(150);
    call_times(leaf, 7);
}

int main(void)
{
    call_times(leaf, 1000);
    work(); /* the call of work */
    EXPECT(fib(20) == 6765);
    return 0;
}
