/* dispositions.c: libc's ways to set a signal's action. See sources/timers/signals.h. */
#include <errno.h>

#include "base/next.h"
#include "sources/timers/signals.h"

typedef void (*signal_handler)(int);

/* Weak, so that a program may define its own, as old ones do. */
WRAPPER __attribute__((weak)) int sigaction(int number, const struct sigaction *restrict action,
                                            struct sigaction *restrict old)
{
    return signals_set_action(number, action, old);
}

static signal_handler set_handler(enum next_name name, int number, signal_handler handler,
                                  unsigned flags)
{
    /* libc's own knows about siginterrupt. */
    if (!signals_are_ours(number) && next_function(name)) {
        signals_saw_action(number, handler);
        return ((signal_handler(*)(int, signal_handler))next_function(name))(number, handler);
    }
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
        return set_handler(NEXT_##name, number, handler, flags);                                   \
    }

SIGNAL_WRAPPER(signal, SA_RESTART)
SIGNAL_WRAPPER(ssignal, SA_RESTART)
SIGNAL_WRAPPER(bsd_signal, SA_RESTART)
SIGNAL_WRAPPER(sysv_signal, SA_RESETHAND | SA_NODEFER)
SIGNAL_WRAPPER(__sysv_signal, SA_RESETHAND | SA_NODEFER) /* `signal` under -std=c11. */

WRAPPER __attribute__((weak)) int sigignore(int number)
{
    return signals_set_action(number, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
}

WRAPPER __attribute__((weak)) signal_handler sigset(int number, signal_handler handler)
{
    const bool hold = handler == SIG_HOLD;
    struct sigaction action = {.sa_handler = handler}, old;
    if (signals_set_action(number, hold ? NULL : &action, &old) != 0)
        return SIG_ERR;
    const signal_mask before = signals_change(hold ? SIG_BLOCK : SIG_UNBLOCK, signal_bit(number));
    return before & signal_bit(number) ? SIG_HOLD : old.sa_handler;
}
