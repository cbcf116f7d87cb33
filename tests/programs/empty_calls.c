/* Nothing but calls, so that the hooks take most of the time. */
#include "support/program.h"

LEAF(nothing)

int main(void)
{
    int64_t end = clock_us(CLOCK_THREAD_CPUTIME_ID) + 400000;
    while (clock_us(CLOCK_THREAD_CPUTIME_ID) < end)
        call_times(nothing, 100000);
    return 0;
}
