/* With a second thread, each snapshot makes the runtime wait for a helper of its own. */
#include "support/threading.h"

#include <cprof.h>

COUNTED static void *sleeps(void *unused)
{
    for (;;)
        sleep_ms(1000);
    return unused;
}

int main(void)
{
    start_thread(sleeps, NULL, 0);
    sleep_ms(30);
    for (int i = 0; i < 200; i++)
        EXPECT(cprof_snapshot("snapshot") == 0);
    return 0;
}
