/* Works with every signal blocked, on a thread and then for a while in main. */
#include "support/threading.h"

#include <signal.h>

LEAF(leaf)

HELPER void set_all_signals(int how)
{
    sigset_t all;
    sigfillset(&all);
    EXPECT(pthread_sigmask(how, &all, NULL) == 0);
}

COUNTED static void *deaf(void *unused)
{
    set_all_signals(SIG_BLOCK);
    call_times(leaf, 1000);
    burn_ms(150);
    return unused;
}

COUNTED static void unblocks(void)
{
    set_all_signals(SIG_UNBLOCK);
}

COUNTED static void hearing(void)
{
    burn_ms(100);
}

int main(void)
{
    run_threads(1, deaf);
    deaf(NULL);
    unblocks();
    hearing();
    return 0;
}
