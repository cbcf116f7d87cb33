/* Fills its queue of real-time signals, and then works. */
#include "support/program.h"

#include <signal.h>
#include <sys/resource.h>

COUNTED static void work(void)
{
    burn_ms(60);
}

int main(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGRTMIN + 5);
    EXPECT(sigprocmask(SIG_BLOCK, &set, NULL) == 0);
    EXPECT(setrlimit(RLIMIT_SIGPENDING, &(struct rlimit){8, 8}) == 0);
    while (sigqueue(getpid(), SIGRTMIN + 5, (union sigval){0}) == 0) {
    }
    work();
    return 0;
}
