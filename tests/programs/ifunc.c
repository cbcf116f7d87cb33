/* A resolver with hooks, which in a static program runs before there is thread-local storage. */
#include "support/program.h"

typedef void implementation(void);

LEAF(chosen)

COUNTED static implementation *resolve(void)
{
    return chosen;
}

void dispatched(void) __attribute__((ifunc("resolve")));

int main(void)
{
    for (int i = 0; i < 10; i++)
        dispatched();
    return 0;
}
