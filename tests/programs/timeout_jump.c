/* A timer's handler jumps out of whatever was running, which is often a hook. Calls made afterwards
 * must be counted as if nothing had happened. */
#include "support/program.h"

#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

static sigjmp_buf timed_out;

LEAF(interrupted)
LEAF(leaf)

COUNTED static void handler(int number)
{
    siglongjmp(timed_out, number);
}

COUNTED static void endless(void)
{
    EXPECT(setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 200}, NULL) == 0);
    for (;;)
        interrupted();
}

COUNTED static void recover(void)
{
    call_times(leaf, 10);
}

int main(void)
{
    EXPECT(sigaction(SIGALRM, &(struct sigaction){.sa_handler = handler}, NULL) == 0);
    for (volatile int round = 0; round < 500; round++) {
        if (sigsetjmp(timed_out, 1) == 0)
            endless();
        recover();
    }
    return 0;
}
