/* Works and sleeps in turn with the sampling signal blocked, and then works with it open. */
#include "support/program.h"

#include <signal.h>

int main(void)
{
    sigset_t sampling;
    sigemptyset(&sampling);
    sigaddset(&sampling, SIGPROF);
    EXPECT(sigprocmask(SIG_BLOCK, &sampling, NULL) == 0);
    for (int i = 0; i < 8; i++) {
        burn_ms(20);
        sleep_ms(20);
    }
    EXPECT(sigprocmask(SIG_UNBLOCK, &sampling, NULL) == 0);
    burn_ms(50);
    return 0;
}
