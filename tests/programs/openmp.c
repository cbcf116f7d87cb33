/* A parallel loop on the threads of an OpenMP library. */
#include "support/program.h"

LEAF(leaf)

COUNTED static long iteration(long i)
{
    call_times(leaf, 100);
    burn_ms(2);
    return i;
}

int main(void)
{
    long sum = 0;
#ifdef _OPENMP
#pragma omp parallel for num_threads(4) reduction(+ : sum)
#endif
    for (long i = 1; i <= 200; i++)
        sum += iteration(i);
    EXPECT(sum == 20100);
    return 0;
}
