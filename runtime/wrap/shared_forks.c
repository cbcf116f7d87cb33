/* shared_forks.c: _Fork, the fork that signal handlers use, which runs no pthread_atfork handlers.
 */
#include <errno.h>
#include <unistd.h>

#include "base/fork.h"
#include "base/next.h"

WRAPPER pid_t _Fork(void); /* NOLINT(readability-redundant-declaration): musl may lack it. */

/* The handler may return, in the child, into the middle of the runtime. That would go on writing
 * to the parent's file if the child left it only at the next way in. */
pid_t _Fork(void)
{
    const pid_t child = NEXT(_Fork)();
    const int saved = errno;
    if (child == 0)
        fork_check();
    errno = saved;
    return child;
}
