/* Random chains of calls through frames of every awkward shape. It prints how often each function
 * called each other one. PART=1 and PART=2 are its two halves, to be built with different hooks. */
#include "support/program.h"

#include <alloca.h>

enum { FUNCTIONS = 6, LONGEST_CHAIN = 8, CHAINS = 5000 };

/* Each calls the function that the chain names next. The last arguments go on the stack. */
typedef void chain_link(const int *chain, long a, long b, long c, long d, long e, long f, long g,
                        long h);
chain_link plain, aligned, sized, allocates, aligned_and_sized, buffered;

#define NEXT(chain)                                                                                \
    do {                                                                                           \
        if (*(chain) >= 0)                                                                         \
            functions[*(chain)]((chain) + 1, 1, 2, 3, 4, 5, 6, 7, *(chain));                       \
        KEEP();                                                                                    \
    } while (0)
#define USE(array) __asm__ volatile("" : : "r"(array) : "memory")
#define LINK(name)                                                                                 \
    COUNTED void name(const int *chain, long a, long b, long c, long d, long e, long f, long g,    \
                      long h)
#define SIZE (size_t)(a + b + c + d + e + f + g + 40 * (h + chain[0] + 1))

extern chain_link *const functions[FUNCTIONS];

#if !defined PART || PART == 1
LINK(plain)
{
    USE(SIZE);
    NEXT(chain);
}

LINK(aligned)
{
    _Alignas(64) char local[64];
    USE(local + SIZE % 64);
    NEXT(chain);
}

LINK(allocates)
{
    USE(alloca(SIZE));
    NEXT(chain);
}
#endif

#if !defined PART || PART == 2
chain_link *const functions[FUNCTIONS] = {plain,     aligned,           sized,
                                          allocates, aligned_and_sized, buffered};

LINK(sized)
{
    char *room = alloca(SIZE);
    USE(room);
    NEXT(chain);
    USE(room);
}

LINK(aligned_and_sized)
{
    _Alignas(256) char local[32];
    USE(local);
    USE(alloca(SIZE));
    NEXT(chain);
}

/* Frames that have returned lie untouched in its buffer. */
LINK(buffered)
{
    char local[6000];
    USE(local + SIZE);
    NEXT(chain);
}

int main(void)
{
    static const char *const names[] = {
        "plain", "aligned", "sized", "allocates", "aligned_and_sized", "buffered", "main"};
    static long calls[FUNCTIONS + 1][FUNCTIONS];
    uint64_t seed = 1;
    for (int i = 0; i < CHAINS; i++) {
        int chain[LONGEST_CHAIN + 1];
        const int length = random_below(&seed, LONGEST_CHAIN + 1);
        for (int k = 0; k < length; k++) {
            chain[k] = random_below(&seed, FUNCTIONS);
            calls[k ? chain[k - 1] : FUNCTIONS][chain[k]]++;
        }
        chain[length] = -1;
        NEXT(chain);
    }
    puts("- main 1");
    for (int caller = 0; caller <= FUNCTIONS; caller++)
        for (int callee = 0; callee < FUNCTIONS; callee++)
            printf("%s %s %ld\n", names[caller], names[callee], calls[caller][callee]);
    return 0;
}
#endif
