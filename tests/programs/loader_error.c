/* First calls several functions that cprof wraps between a failed dlopen and dlerror. */
#include "support/threading.h"

#include <dlfcn.h>
#include <poll.h>
#include <signal.h>

COUNTED static void *work(void *unused)
{
    return unused;
}

int main(void)
{
    sigset_t none;
    sigemptyset(&none);
    const struct timespec no_wait = {0, 0};
    EXPECT(!dlopen("./no-such-library.so", RTLD_NOW));
    EXPECT(signal(SIGUSR1, SIG_IGN) != SIG_ERR);
    EXPECT(ppoll(NULL, 0, &no_wait, &none) == 0);
    EXPECT(sigtimedwait(&none, NULL, &no_wait) == -1);
    run_threads(1, work);
    const char *error = dlerror();
    EXPECT(error && strstr(error, "no-such-library"));
    return 0;
}
