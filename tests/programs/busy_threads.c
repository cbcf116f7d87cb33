/* Sixteen busy threads. Prints the CPU seconds that getrusage gives. */
#include "support/threading.h"

#include <sys/resource.h>

COUNTED static void *busy(void *unused)
{
    burn_ms(250);
    return unused;
}

int main(void)
{
    struct rusage usage;
    run_threads(16, busy);
    EXPECT(getrusage(RUSAGE_SELF, &usage) == 0);
    printf("%f\n", (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                       (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6);
    return 0;
}
