#include "sources/timers/signals.h"

#include <errno.h>
#include <spawn.h>

#include "base/fork.h"
#include "base/next.h"
#include "base/settings.h"
#include "base/warn.h"

struct claim {
    int number; /* 0 once it is the program's. */
    struct sigaction believed;
    void (*lost)(void);
};

static struct claim sampling, toggle;

/* glibc and musl both have it; a static program cannot look up the next definition. */
extern int __sigaction(int number, const struct sigaction *action, struct sigaction *old)
    __attribute__((weak, visibility("default")));

#ifndef __GLIBC__
/* A weak reference takes nothing from libc.a, and a strong one fails with musl's libc.so, which
 * hides that name. posix_spawn needs the same object file. */
__attribute__((used)) static __typeof__(&posix_spawn) const brings_in_sigaction = posix_spawn;
#endif

static int real_sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    if (NEXT(sigaction))
        return NEXT(sigaction)(number, action, old);
    if (__sigaction)
        return __sigaction(number, action, old);
    errno = ENOSYS;
    return -1;
}

static bool is_handler(const struct sigaction *action)
{
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

static bool take(struct claim *claim, int number, signal_action *handler)
{
    struct sigaction action = {.sa_sigaction = handler,
                               .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    if (real_sigaction(number, NULL, &claim->believed) != 0 || is_handler(&claim->believed) ||
        real_sigaction(number, &action, NULL) != 0)
        return false;
    claim->number = number;
    return true;
}

static void warn_of_lost_toggle(void)
{
    warn("CPROF_TOGGLE has no more effect: the program has taken that signal");
}

void signals_take_toggle(signal_action *handler)
{
    toggle.lost = warn_of_lost_toggle;
    if (settings.toggle_signal && !take(&toggle, settings.toggle_signal, handler))
        warn("CPROF_TOGGLE has no effect: the program has its own handler for that signal");
}

bool signals_take_sampling(signal_action *handler, void (*lost)(void))
{
    sampling.lost = lost;
    return signals_sampling() || take(&sampling, settings.sampling_signal, handler);
}

signal_mask signals_sampling(void)
{
    const int number = load_relaxed(&sampling.number);
    return number ? signal_bit(number) : 0;
}

bool signals_handler_blocks_sampling(void)
{
    struct kernel_action {
        void (*handler)(int);
        uintptr_t flags, restorer;
        signal_mask mask;
    };
    for (int number = 1; number <= (int)(8 * sizeof(signal_mask)); number++) {
        struct kernel_action action = {0};
        sys(SYS_rt_sigaction, number, NULL, &action, sizeof action.mask);
        if (action.handler != SIG_DFL && action.handler != SIG_IGN &&
            action.mask & signals_sampling() && number != load_relaxed(&sampling.number) &&
            number != load_relaxed(&toggle.number))
            return true;
    }
    return false;
}

static void hand_over(struct claim *claim)
{
    const int number = claim->number;
    store_relaxed(&claim->number, 0);
    claim->lost();
    /* Ignoring a signal discards the samples that are already pending. */
    if (claim == &sampling)
        real_sigaction(number, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
}

bool signals_are_ours(int number)
{
    if (!number ||
        (number != load_relaxed(&sampling.number) && number != load_relaxed(&toggle.number)))
        return false;
    fork_notice();
    /* A vfork child has its own dispositions, but its parent's memory. */
    return process_id == (uint32_t)sys(SYS_getpid);
}

int signals_set_action(int number, const struct sigaction *action, struct sigaction *old)
{
    if (!signals_are_ours(number))
        return real_sigaction(number, action, old);
    struct claim *claim = number == toggle.number ? &toggle : &sampling;
    const struct sigaction before = claim->believed;
    int result = 0;
    if (action && is_handler(action)) {
        hand_over(claim);
        result = real_sigaction(number, action, NULL);
    } else if (action) {
        claim->believed = *action;
    }
    if (old)
        *old = before;
    return result;
}

void signals_pass_on(int number)
{
    if (sampling.believed.sa_handler == SIG_IGN || number == SIGURG || number == SIGWINCH)
        return;
    real_sigaction(number, &sampling.believed, NULL);
    sys(SYS_tgkill, sys(SYS_getpid), sys(SYS_gettid), number);
}
