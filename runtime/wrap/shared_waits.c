/* shared_waits.c: keeps a sample that is pending, because the thread blocks it, from ending a wait.
 *
 * Calls that accept signals do not accept ours, and calls that unblock signals while they wait
 * leave ours blocked. */
#include <errno.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/signalfd.h>

#include "base/next.h"
#include "base/settings.h"
#include "sources/timers/signals.h"

static const sigset_t *changed(const sigset_t *set, sigset_t *copy, int (*change)(sigset_t *, int))
{
    if (!set || !signals_sampling())
        return set;
    *copy = *set;
    change(copy, settings.sampling_signal);
    return copy;
}

#define WITHOUT_OURS(set) changed(set, &(sigset_t){{0}}, sigdelset)
#define WITH_OURS(set) changed(set, &(sigset_t){{0}}, sigaddset)

WRAPPER int sigwait(const sigset_t *restrict set, int *restrict number)
{
    return NEXT(sigwait)(WITHOUT_OURS(set), number);
}

WRAPPER int sigwaitinfo(const sigset_t *restrict set, siginfo_t *restrict info)
{
    return NEXT(sigwaitinfo)(WITHOUT_OURS(set), info);
}

WRAPPER int sigtimedwait(const sigset_t *restrict set, siginfo_t *restrict info,
                         const struct timespec *restrict timeout)
{
    return NEXT(sigtimedwait)(WITHOUT_OURS(set), info, timeout);
}

WRAPPER int signalfd(int file, const sigset_t *set, int flags)
{
    return NEXT(signalfd)(file, WITHOUT_OURS(set), flags);
}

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
