/* Holds 1,000,000 bytes, then 3,000,000, then 2,000,000, each for 150 ms. One call makes each step,
 * or an interval could end on a level in between. */
#include "support/program.h"

#include <cprof.h>

int main(void)
{
    void *volatile first = malloc(1000000);
    sleep_ms(150);
    void *volatile second = malloc(2000000);
    sleep_ms(150);
    free(first);
    sleep_ms(50);
    EXPECT(second && cprof_snapshot("late.out") == 0);
    burn_ms(100);
    return 0;
}
