/* phases [MILLISECONDS [SNAPSHOT]]: one function after the other, with a sleep and a pause between.
 * Prints when the middle of the sleep was, in seconds, and how long the pause lasted. */
#include "cprof.h"
#include "support/program.h"

COUNTED static void early(long milliseconds)
{
    burn_ms(milliseconds);
}

COUNTED static void late(long milliseconds)
{
    burn_ms(milliseconds);
    KEEP();
}

int main(int argc, char **argv)
{
    const int64_t start_us = clock_us(CLOCK_MONOTONIC);
    early(number_argument(argc, argv, 1, 120));
    sleep_ms(100);
    const int64_t middle_us = clock_us(CLOCK_MONOTONIC);
    EXPECT(argc < 3 || cprof_snapshot(argv[2]) == 0);
    const int64_t paused_us = clock_us(CLOCK_MONOTONIC);
    cprof_pause();
    sleep_ms(100);
    cprof_resume();
    printf("%f %f\n", (double)(middle_us - start_us) / 1e6,
           (double)(clock_us(CLOCK_MONOTONIC) - paused_us) / 1e6);
    late(number_argument(argc, argv, 1, 120));
    return 0;
}
