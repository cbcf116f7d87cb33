/* One library touches 50,000 pages, and another computes for three times as long. */
#include "support/program.h"

void touch_pages(size_t pages);
void compute(long times, long milliseconds);

int main(void)
{
    touch_pages(50000);
    compute(0, 100 + 3 * clock_us(CLOCK_THREAD_CPUTIME_ID) / 1000);
    return 0;
}
