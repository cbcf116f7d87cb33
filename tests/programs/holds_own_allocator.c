/* An allocator in the same file as its callers, so that the compiler keeps their values in the
 * registers that it knows the allocator leaves alone. */
#include "support/program.h"

static _Alignas(16) char arena[1 << 20];
static size_t used;
static volatile long seed = 1;

#ifdef __clang__
#define SEEN_BY_CALLERS __attribute__((noinline, no_instrument_function))
#else
#define SEEN_BY_CALLERS __attribute__((noinline, noclone, no_instrument_function))
#endif

SEEN_BY_CALLERS void *malloc(size_t size)
{
    used += (size + 16) & ~(size_t)15;
    return arena + sizeof arena - used;
}

SEEN_BY_CALLERS void free(void *block)
{
    seed += block == &seed;
}

COUNTED static void allocates(void)
{
    const long a = seed, b = seed + 1, c = seed + 2, d = seed + 3, e = seed + 4, f = seed + 5;
    void *volatile block = malloc((size_t)seed * 100);
    free(block);
    block = malloc((size_t)seed * 20);
    EXPECT(a * b * c * d * e * f == 720);
}

int main(void)
{
    allocates();
    return 0;
}
