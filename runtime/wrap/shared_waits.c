/* shared_waits.c: calls that unblock signals while they wait leave ours blocked, or a sample that
 * is pending would end the wait. */
#include <errno.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>

#include "base/next.h"
#include "sources/timers/masks.h"
#include "sources/timers/signals.h"

static const sigset_t *with_ours(const sigset_t *set, sigset_t *copy)
{
    if (!set)
        return NULL;
    *copy = *set;
    set_add(copy, signals_sampling());
    return copy;
}

#define WITH_OURS(set) with_ours(set, &(sigset_t){{0}})

WRAPPER int sigsuspend(const sigset_t *mask)
{
    return NEXT(sigsuspend)(WITH_OURS(mask));
}

WRAPPER int ppoll(struct pollfd *files, nfds_t count, const struct timespec *timeout,
                  const sigset_t *mask)
{
    return NEXT(ppoll)(files, count, timeout, WITH_OURS(mask));
}

WRAPPER int pselect(int count, fd_set *restrict reading, fd_set *restrict writing,
                    fd_set *restrict failing, const struct timespec *restrict timeout,
                    const sigset_t *restrict mask)
{
    return NEXT(pselect)(count, reading, writing, failing, timeout, WITH_OURS(mask));
}

WRAPPER int epoll_pwait(int file, struct epoll_event *events, int count, int timeout,
                        const sigset_t *mask)
{
    return NEXT(epoll_pwait)(file, events, count, timeout, WITH_OURS(mask));
}

#ifdef __GLIBC__
/* ppoll under _FORTIFY_SOURCE. */
WRAPPER int __ppoll_chk(struct pollfd *files, nfds_t count, const struct timespec *timeout,
                        const sigset_t *mask, size_t room);

int __ppoll_chk(struct pollfd *files, nfds_t count, const struct timespec *timeout,
                const sigset_t *mask, size_t room)
{
    return NEXT(__ppoll_chk)(files, count, timeout, WITH_OURS(mask), room);
}

#if __GLIBC_PREREQ(2, 35)
WRAPPER int epoll_pwait2(int file, struct epoll_event *events, int count,
                         const struct timespec *timeout, const sigset_t *mask)
{
    if (NEXT(epoll_pwait2))
        return NEXT(epoll_pwait2)(file, events, count, timeout, WITH_OURS(mask));
    errno = ENOSYS;
    return -1;
}
#endif
#endif
