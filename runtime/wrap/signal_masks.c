/* signal_masks.c: libc's ways to block, look for and wait for signals, none of which may show a
 * sample. See sources/timers/masks.h. A static program has no next definition, and gets the system
 * call. */
#include <errno.h>
#include <pthread.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/next.h"
#include "sample/unsampled.h"
#include "sources/timers/masks.h"
#include "sources/timers/signal_stack.h"
#include "sources/timers/timers.h"

static int as_libc_result(long result)
{
    if (result < 0)
        errno = (int)-result;
    return result < 0 ? -1 : (int)result;
}

/* This and the next return 0 or an error number. */
static int real_sigmask(int how, const sigset_t *set, sigset_t *old)
{
    if (NEXT(pthread_sigmask))
        return NEXT(pthread_sigmask)(how, set, old);
    /* libc has its own uses for the first real-time signals. */
    enum { FIRST_REAL_TIME = 32 };
    const signal_mask reserved = signal_bit(SIGRTMIN) - signal_bit(FIRST_REAL_TIME);
    const signal_mask mask = set ? mask_of(set) & ~reserved : 0;
    mask_is_programs = true;
    const long result =
        sys_for_program(SYS_rt_sigprocmask, how, set ? &mask : NULL, old, sizeof mask);
    mask_is_programs = false;
    return (int)-result;
}

static int change_mask(int how, const sigset_t *set, sigset_t *old)
{
    const signal_mask hidden = hidden_signals, named = set ? mask_of(set) : 0;
    sigset_t changed;
    if (set && hidden && how != SIG_UNBLOCK) {
        changed = *set;
        set_remove(&changed, hidden);
        set = &changed;
    }
    const int error = real_sigmask(how, set, old);
    if (error)
        return error;
    if (old)
        set_add(old, hidden);
    if (!set)
        return 0;
    hidden_signals &= how == SIG_UNBLOCK ? ~named : how == SIG_SETMASK ? named : hidden;
    if (how != SIG_UNBLOCK && named & ~hidden & signals_sampling())
        unsampled_saw_signals(0, named);
    sampler_avoid_signalfd(0);
    return 0;
}

WRAPPER __attribute__((weak)) int pthread_sigmask(int how, const sigset_t *restrict set,
                                                  sigset_t *restrict old)
{
    return change_mask(how, set, old);
}

WRAPPER __attribute__((weak)) int sigprocmask(int how, const sigset_t *restrict set,
                                              sigset_t *restrict old)
{
    return as_libc_result(-change_mask(how, set, old));
}

WRAPPER __attribute__((weak)) int sigpending(sigset_t *set)
{
    const long result = sys_for_program(SYS_rt_sigpending, set, sizeof(signal_mask));
    const signal_mask ours = result == 0 ? mask_of(set) & signals_sampling() : 0;
    if (ours)
        set_remove(set, ours & ~masks_discard_samples(ours));
    return as_libc_result(result);
}

static int wait_once(const sigset_t *set, siginfo_t *info, const struct timespec *timeout)
{
    if (NEXT(sigtimedwait))
        return NEXT(sigtimedwait)(set, info, timeout);
    int type; /* This makes it a cancellation point. */
    pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, &type);
    const long result =
        sys_for_program(SYS_rt_sigtimedwait, set, info, timeout, sizeof(signal_mask));
    pthread_setcanceltype(type, NULL);
    return as_libc_result(result);
}

/* A sample can only be pending from before the wait, so the timeout need not be shortened. */
static int wait_for_signal(const sigset_t *set, siginfo_t *info, const struct timespec *timeout)
{
    siginfo_t taken = {0};
    int number;
    do
        number = wait_once(set, &taken, timeout);
    while (number > 0 && signals_sampling() & signal_bit(number) && signal_is_sample(&taken));
    if (number > 0 && info)
        *info = taken;
    return number;
}

WRAPPER __attribute__((weak)) int sigtimedwait(const sigset_t *restrict set,
                                               siginfo_t *restrict info,
                                               const struct timespec *restrict timeout)
{
    return wait_for_signal(set, info, timeout);
}

WRAPPER __attribute__((weak)) int sigwaitinfo(const sigset_t *restrict set,
                                              siginfo_t *restrict info)
{
    return wait_for_signal(set, info, NULL);
}

WRAPPER __attribute__((weak)) int sigwait(const sigset_t *restrict set, int *restrict number)
{
    const int saved = errno;
    int taken;
    do
        taken = wait_for_signal(set, NULL, NULL);
    while (taken < 0 && errno == EINTR);
    const int error = taken < 0 ? errno : 0;
    if (!error)
        *number = taken;
    errno = saved;
    return error;
}

WRAPPER __attribute__((weak)) int signalfd(int file, const sigset_t *set, int flags)
{
    const long result = sys_for_program(SYS_signalfd4, file, set, sizeof(signal_mask), flags);
    if (result >= 0)
        sampler_avoid_signalfd(mask_of(set));
    return as_libc_result(result);
}

WRAPPER __attribute__((weak)) int sigaltstack(const stack_t *restrict stack, stack_t *restrict old)
{
    return as_libc_result(signal_stack_change(stack, old));
}
