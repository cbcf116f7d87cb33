/* with_sampling INTERVAL_US MILLISECONDS: samples one region between two others. */
#include "support/program.h"

#include <cprof.h>

LEAF(leaf)

COUNTED static void outside(void)
{
    call_times(leaf, 100);
    burn_ms(50);
}

COUNTED static void body(void *milliseconds)
{
    call_times(leaf, 5);
    burn_ms(*(long *)milliseconds);
    puts("in the body");
}

int main(int argc, char **argv)
{
    long milliseconds = number_argument(argc, argv, 2, 0);
    unsigned interval = (unsigned)number_argument(argc, argv, 1, 1000);
    outside();
    EXPECT(cprof_with_sampling(interval, body, &milliseconds) == 0);
    outside();
    return 0;
}
