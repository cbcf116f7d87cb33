/* Has a handler for SIGURG, which counters use, and must get only its own. */
#include "support/program.h"

#include <signal.h>

static volatile sig_atomic_t received;

UNCOUNTED static void handler(int number)
{
    received += number == SIGURG;
}

COUNTED static void work(void)
{
    burn_ms(60);
}

int main(void)
{
    burn_ms(5);
    EXPECT(signal(SIGURG, handler) == SIG_DFL);
    work();
    EXPECT(raise(SIGURG) == 0 && received == 1);
    return 0;
}
