/* Sleeps 300 ms and computes for 100. Prints the seconds each took, which load can stretch. */
#include "support/program.h"

COUNTED static void sleeps(void)
{
    sleep_ms(300);
}

COUNTED static void computes(void)
{
    burn_ms(100);
}

int main(void)
{
    int64_t start = clock_us(CLOCK_MONOTONIC);
    sleeps();
    int64_t woke = clock_us(CLOCK_MONOTONIC);
    computes();
    EXPECT(woke - start >= 300000);
    printf("%f %f\n", (double)(woke - start) / 1e6,
           (double)(clock_us(CLOCK_MONOTONIC) - woke) / 1e6);
    return 0;
}
