/* Frames whose stack pointer moves between calls, which must not be taken for frames that ended. */
#include "support/program.h"

#include <alloca.h>

LEAF(leaf)

COUNTED static void use(volatile char *memory)
{
    *memory = 1;
}

COUNTED static long ten(long a, long b, long c, long d, long e, long f, long g, long h, long i,
                        long j)
{
    leaf();
    KEEP();
    return a + b + c + d + e + f + g + h + i + j;
}

COUNTED static void pushes_arguments(long n)
{
    EXPECT(ten(n, n, n, n, n, n, n, n, n, n) == 10 * n);
    leaf();
    KEEP();
}

COUNTED static void allocates(size_t size)
{
    for (int i = 0; i < 3; i++)
        use(alloca(size));
    leaf();
    KEEP();
}

COUNTED static void large_frame(void)
{
    char buffer[100000];
    use(buffer);
}

COUNTED static void realigns(void)
{
    _Alignas(256) char buffer[256];
    use(buffer);
}

int main(void)
{
    for (long round = 1; round <= 100; round++) {
        pushes_arguments(round);
        allocates((size_t)round * 100);
        large_frame();
        leaf();
        realigns();
    }
    return 0;
}
