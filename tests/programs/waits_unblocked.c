/* Works with every signal blocked, and unblocks them only while it waits, as an event loop does. */
#include "support/program.h"

#include <poll.h>
#include <signal.h>
#include <sys/epoll.h>

COUNTED static void work(void)
{
    burn_ms(20);
}

int main(void)
{
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    EXPECT(sigprocmask(SIG_BLOCK, &all, NULL) == 0);
    const struct timespec moment = {0, 1000000};
    struct pollfd nothing[1] = {{.fd = -1}};
    volatile nfds_t count = 1; /* Unknown to the compiler, so _FORTIFY_SOURCE checks it. */
    work();
    EXPECT(ppoll(nothing, count, &moment, &none) == 0);

    const int poller = epoll_create1(0);
    struct epoll_event event;
    work();
    EXPECT(epoll_pwait(poller, &event, 1, 1, &none) == 0);
#if defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 235
    EXPECT(epoll_pwait2(poller, &event, 1, &moment, &none) == 0 || errno == ENOSYS);
#endif
    return 0;
}
