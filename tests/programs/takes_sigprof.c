/* Has a use of its own for SIGPROF. Prints how many came that it had not sent. */
#include "support/program.h"

#include <signal.h>

static volatile sig_atomic_t sent, strays;

LEAF(leaf)

UNCOUNTED static void handler(int number, siginfo_t *about, void *context)
{
    (void)number;
    (void)context;
    if (about->si_code == SI_USER)
        sent++;
    else
        strays++;
}

COUNTED static void before(void)
{
    burn_ms(60);
}

COUNTED static void after(void)
{
    call_times(leaf, 1000);
    burn_ms(200);
}

int main(void)
{
    struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO};
    before();
    EXPECT(sigaction(SIGPROF, &action, NULL) == 0);
    after();
    EXPECT(kill(getpid(), SIGPROF) == 0 && sent == 1);
    EXPECT(sigaction(SIGPROF, NULL, &action) == 0 && action.sa_sigaction == handler);
    printf("%d\n", (int)strays);
    return 0;
}
