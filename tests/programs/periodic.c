/* periodic sleeps|polls HZ: each round starts by the clock and has two equal halves. Prints how
 * many seconds each came to. */
#include "support/process.h"

enum { RUN_MS = 1500, BUSY_PERCENT = 30 };

COUNTED static void first(int rounds)
{
    spin(rounds);
}

COUNTED static void second(int rounds)
{
    spin(rounds);
    KEEP();
}

int main(int argc, char **argv)
{
    const int64_t round_us = 1000000 / number_argument(argc, argv, 2, 50);
    const int64_t before_us = clock_us(CLOCK_THREAD_CPUTIME_ID);
    spin(2000000);
    const int64_t trial_us = clock_us(CLOCK_THREAD_CPUTIME_ID) - before_us;
    const int rounds = (int)(2000000 * round_us * BUSY_PERCENT / 200 / trial_us);
    int64_t due_us = clock_us(CLOCK_MONOTONIC), busy_us = 0;
    for (int64_t left = RUN_MS * 1000 / round_us; left > 0; left--) {
        due_us += round_us;
        const struct timespec due = {due_us / 1000000, due_us % 1000000 * 1000};
        if (has_argument(argc, argv, "sleeps"))
            EXPECT(clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL) == 0);
        while (clock_us(CLOCK_MONOTONIC) < due_us) {
        }
        const int64_t start_us = clock_us(CLOCK_THREAD_CPUTIME_ID);
        first(rounds);
        second(rounds);
        busy_us += clock_us(CLOCK_THREAD_CPUTIME_ID) - start_us;
    }
    printf("%f\n", (double)busy_us / 2e6);
    return 0;
}
