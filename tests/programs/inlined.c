/* Functions that exist only in the source, with a real call beneath them. */
#include "support/program.h"

#define INLINED static inline __attribute__((always_inline))

LEAF(real)

INLINED void inner(void)
{
    real();
    KEEP();
}

INLINED void outer(void)
{
    inner();
    inner();
}

INLINED void slow(void)
{
    burn_ms(200);
}

COUNTED static void host(void)
{
    for (int i = 0; i < 10; i++)
        outer();
    inner();
    real();
    KEEP();
}

int main(void)
{
    host();
    slow();
    return 0;
}
