#include "process/signals.h"

#include <errno.h>
#include <spawn.h>

#include "base/warn.h"
#include "process/pause.h"
#include "process/process.h"
#include "process/settings.h"
#include "sample/sampler.h"
#include "wrap/next.h"

struct claim {
    int number; /* 0 once it is the program's. */
    struct sigaction believed;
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

static bool take(struct claim *claim, int number, void (*handler)(int, siginfo_t *, void *))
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

static void on_toggle(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info, (void)context;
    process_notice_fork();
    set_paused(!is_paused());
}

void signals_start(void)
{
    if (sampler_is_wanted() && !take(&sampling, settings.sampling_signal, sampler_on_signal))
        sampler_give_up();
    if (settings.toggle_signal && !take(&toggle, settings.toggle_signal, on_toggle))
        warn("CPROF_TOGGLE has no effect: the program has its own handler for that signal");
}

bool signals_take_sampling(void)
{
    return signals_sampling() || take(&sampling, settings.sampling_signal, sampler_on_signal);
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
    if (claim == &toggle) {
        warn("CPROF_TOGGLE has no more effect: the program has taken that signal");
        return;
    }
    sampler_give_up();
    /* Ignoring a signal discards the samples that are already pending. */
    real_sigaction(number, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
}

bool signals_are_ours(int number)
{
    if (!number ||
        (number != load_relaxed(&sampling.number) && number != load_relaxed(&toggle.number)))
        return false;
    process_notice_fork();
    /* A vfork child has its own dispositions, but its parent's memory. */
    return process_id() == (uint32_t)sys(SYS_getpid);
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
