#include "sources/timers/signals.h"

#include <errno.h>
#include <spawn.h>

#include "base/fork.h"
#include "base/next.h"
#include "sample/unsampled.h"
#include "sources/timers/masks.h"

static struct claim {
    int number;    /* 0 once our handler is gone. */
    bool forwards; /* The signal is the program's, and our handler only sends it the right way. */
    signal_action *handler;
    void (*lost)(void);
    struct sigaction believed;
} claims[CLAIMS];

static bool keeps_out_of_handlers;
static signal_mask added_to_mask[LAST_SIGNAL + 1];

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

static struct claim *claim_on(int number)
{
    for (struct claim *claim = claims; number && claim < claims + CLAIMS; claim++)
        if (load_relaxed(&claim->number) == number)
            return claim;
    return NULL;
}

static signal_mask held_bit(const struct claim *claim)
{
    const int number = load_relaxed(&claim->number);
    return number && !load_relaxed(&claim->forwards) ? signal_bit(number) : 0;
}

signal_mask signals_sampling(void)
{
    return held_bit(&claims[CLAIM_TIMERS]) | held_bit(&claims[CLAIM_COUNTERS]);
}

static bool install(int number, signal_action *handler)
{
    struct sigaction action = {.sa_sigaction = handler,
                               .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    /* sigfillset leaves out libc's own, such as that which cancels a thread. */
    set_add(&action.sa_mask, ~(signal_mask)0);
    return real_sigaction(number, &action, NULL) == 0;
}

bool signals_claim(enum claim_name name, int number, signal_action *handler, void (*lost)(void))
{
    static struct lock lock RESET_ON_FORK;
    struct claim *claim = &claims[name];
    lock_acquire(&lock);
    /* Once handlers' masks have been widened, a further signal would not be in them. */
    if (!claim->handler && !claim_on(number) && !keeps_out_of_handlers &&
        real_sigaction(number, NULL, &claim->believed) == 0 && !is_handler(&claim->believed) &&
        install(number, handler)) {
        claim->handler = handler;
        claim->lost = lost;
        publish(&claim->number, number);
    }
    lock_release(&lock);
    return held_bit(claim);
}

bool signals_are_ours(int number)
{
    if (!claim_on(number))
        return false;
    fork_notice();
    /* A vfork child has its own dispositions, but its parent's memory. */
    return process_id == (uint32_t)sys(SYS_getpid);
}

/* A handler with SA_NODEFER may be meant to leave by longjmp, which would keep samples blocked. */
static bool runs_on_signal_stack(const struct sigaction *action)
{
    return is_handler(action) && (action->sa_flags & (SA_ONSTACK | SA_NODEFER)) == SA_ONSTACK;
}

static int set_programs_action(int number, const struct sigaction *action, struct sigaction *old)
{
    if (!load_relaxed(&keeps_out_of_handlers) || number < 1 || number > LAST_SIGNAL)
        return real_sigaction(number, action, old);
    struct sigaction widened = action ? *action : (struct sigaction){0};
    const signal_mask added =
        runs_on_signal_stack(&widened) ? signals_sampling() & ~mask_of(&widened.sa_mask) : 0;
    set_add(&widened.sa_mask, added);
    if (real_sigaction(number, action ? &widened : NULL, old) != 0)
        return -1;
    if (old && runs_on_signal_stack(old))
        set_remove(&old->sa_mask, added_to_mask[number]);
    if (action)
        added_to_mask[number] = added;
    return 0;
}

void signals_keep_out_of_handlers(void)
{
    if (__atomic_exchange_n(&keeps_out_of_handlers, true, __ATOMIC_RELAXED))
        return;
    const int saved = errno;
    for (int number = 1; number <= LAST_SIGNAL; number++) {
        struct sigaction action;
        if (!claim_on(number) && real_sigaction(number, NULL, &action) == 0 &&
            runs_on_signal_stack(&action))
            set_programs_action(number, &action, NULL);
    }
    errno = saved;
}

/* Stands in for the program's handler, to keep it out of threads that believe the signal blocked.
 */
static void forward(int number, siginfo_t *info, void *context)
{
    const struct claim *claim = claim_on(number);
    if (!claim || masks_send_back(number, info, context))
        return;
    if (claim->believed.sa_flags & SA_SIGINFO)
        claim->believed.sa_sigaction(number, info, context);
    else
        claim->believed.sa_handler(number);
}

static int hand_over(struct claim *claim, const struct sigaction *action)
{
    const int number = claim->number;
    if (!claim->forwards) {
        store_relaxed(&claim->forwards, true);
        claim->lost();
        /* Ignoring a signal discards the samples that are already pending. */
        real_sigaction(number, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
    }
    struct sigaction installed = *action;
    if (is_handler(action) && masks_any_hidden() && !((unsigned)action->sa_flags & SA_RESETHAND)) {
        installed.sa_sigaction = forward;
        installed.sa_flags |= SA_SIGINFO;
    } else {
        store_relaxed(&claim->number, 0);
    }
    return real_sigaction(number, &installed, NULL);
}

void signals_saw_action(int number, void (*handler)(int))
{
    if (handler != SIG_DFL && handler != SIG_IGN && number >= 1 && number <= LAST_SIGNAL)
        unsampled_saw_signals(signal_bit(number), 0);
}

int signals_set_action(int number, const struct sigaction *action, struct sigaction *old)
{
    if (action)
        signals_saw_action(number, action->sa_handler);
    struct claim *claim = signals_are_ours(number) ? claim_on(number) : NULL;
    if (!claim)
        return set_programs_action(number, action, old);
    const struct sigaction before = claim->believed;
    if (action)
        claim->believed = *action;
    const int result =
        action && (is_handler(action) || claim->forwards) ? hand_over(claim, action) : 0;
    if (old)
        *old = before;
    return result;
}

void signals_pass_on(int number, const siginfo_t *info, ucontext_t *context)
{
    const struct claim *claim = claim_on(number);
    if (masks_send_back(number, info, context) || !claim || claim->believed.sa_handler == SIG_IGN ||
        number == SIGURG || number == SIGWINCH)
        return;
    /* With a handler, another thread is about to install it. Otherwise this ends the process. */
    if (!is_handler(&claim->believed))
        real_sigaction(number, &claim->believed, NULL);
    sys(SYS_tgkill, sys(SYS_getpid), sys(SYS_gettid), number);
}

struct handled_signals signals_survey(void)
{
    struct kernel_action {
        void (*handler)(int);
        uintptr_t flags, restorer;
        signal_mask mask;
    };
    struct handled_signals found = {0};
    for (int number = 1; number <= LAST_SIGNAL; number++) {
        struct kernel_action action = {0};
        sys(SYS_rt_sigaction, number, NULL, &action, sizeof action.mask);
        if (action.handler == SIG_DFL || action.handler == SIG_IGN || claim_on(number))
            continue;
        found.handled |= signal_bit(number);
        if (action.mask & signals_sampling())
            found.blocked |= action.mask;
    }
    return found;
}

void signals_set_for_exec(bool starting)
{
    const bool is_vfork_child = process_id != (uint32_t)sys(SYS_getpid);
    for (const struct claim *claim = claims; claim < claims + CLAIMS; claim++) {
        struct sigaction current;
        if (!held_bit(claim) || claim->believed.sa_handler != SIG_IGN)
            continue;
        /* A vfork child may have set the signal itself. */
        if (starting && real_sigaction(claim->number, NULL, &current) == 0 &&
            current.sa_sigaction == claim->handler)
            real_sigaction(claim->number, &claim->believed, NULL);
        else if (!starting && !is_vfork_child)
            install(claim->number, claim->handler);
    }
}
