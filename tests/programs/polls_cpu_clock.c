/* Eight threads that keep reading their CPU clocks, so that the kernel switches among them between
 * ticks and their timers fire very late. No signal is ever blocked. */
#include "support/threading.h"

COUNTED static void *polls(void *unused)
{
    while (clock_us(CLOCK_THREAD_CPUTIME_ID) < 250000)
        spin(100000);
    return unused;
}

int main(void)
{
    run_threads(8, polls);
    return 0;
}
