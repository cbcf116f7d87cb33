/* Spends 100 ms in one inlined function and 300 ms in another, or no time if given an argument. */
#include "support/program.h"

static inline __attribute__((always_inline)) void light(int64_t milliseconds)
{
    burn_ms(milliseconds);
}

static inline __attribute__((always_inline)) void heavy(int64_t milliseconds)
{
    burn_ms(3 * milliseconds);
}

COUNTED static void host(int64_t milliseconds)
{
    light(milliseconds);
    heavy(milliseconds);
}

int main(int argc, char **argv)
{
    (void)argv;
    host(argc > 1 ? 0 : 50);
    host(argc > 1 ? 0 : 50);
    return 0;
}
