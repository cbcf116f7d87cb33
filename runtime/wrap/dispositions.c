/* dispositions.c: every way that libc offers to set a signal's action. See process/signals.h. */
#include <errno.h>

#include "process/signals.h"
#include "wrap/next.h"

typedef void (*signal_handler)(int);

/* Weak, so that a program may define its own, as old ones do. */
WRAPPER __attribute__((weak)) int sigaction(int number, const struct sigaction *restrict action,
                                            struct sigaction *restrict old)
{
    return signals_set_action(number, action, old);
}

static signal_handler set_handler(any_function *next, const char *name, int number,
                                  signal_handler handler, unsigned flags)
{
    /* libc's own knows about siginterrupt. */
    if (!signals_are_ours(number) && next_function(next, name))
        return ((signal_handler(*)(int, signal_handler)) * next)(number, handler);
    if (handler == SIG_ERR) {
        errno = EINVAL;
        return SIG_ERR;
    }
    struct sigaction action = {.sa_handler = handler, .sa_flags = (int)flags}, old;
    return signals_set_action(number, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
}

#define SIGNAL_WRAPPER(name, flags)                                                                \
    WRAPPER __attribute__((weak)) signal_handler name(int number, signal_handler handler);         \
    signal_handler name(int number, signal_handler handler)                                        \
    {                                                                                              \
        static any_function next;                                                                  \
        return set_handler(&next, #name, number, handler, flags);                                  \
    }

SIGNAL_WRAPPER(signal, SA_RESTART)
SIGNAL_WRAPPER(bsd_signal, SA_RESTART)
SIGNAL_WRAPPER(sysv_signal, SA_RESETHAND | SA_NODEFER)
SIGNAL_WRAPPER(__sysv_signal, SA_RESETHAND | SA_NODEFER) /* `signal` under -std=c11. */
