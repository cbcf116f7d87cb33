/* Holds 1,000,000 bytes, then 3,000,000, then 500,000, each for 150 ms. */
#include "support/program.h"

#include <cprof.h>

int main(void)
{
    void *volatile first = malloc(1000000);
    sleep_ms(150);
    void *volatile second = malloc(2000000);
    sleep_ms(150);
    free(second);
    first = realloc(first, 500000);
    sleep_ms(50);
    EXPECT(first && cprof_snapshot("late.out") == 0);
    burn_ms(100);
    return 0;
}
