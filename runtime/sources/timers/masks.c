#include "sources/timers/masks.h"

_Thread_local signal_mask hidden_signals __attribute__((tls_model("initial-exec")));
_Thread_local volatile bool mask_is_programs __attribute__((tls_model("initial-exec")));
const char timer_mark = 0;

static bool any_hidden;

bool masks_any_hidden(void)
{
    return load_relaxed(&any_hidden);
}

/* A program that blocks these has no particular use for ours. One that picks ours out does. */
static bool blocks_everything(signal_mask blocked)
{
    const signal_mask obscure = signal_bit(SIGVTALRM) | signal_bit(SIGPWR) | signal_bit(SIGSTKFLT);
    return (blocked & obscure) == obscure;
}

void masks_start_thread(signal_mask inherited, signal_mask ours)
{
    const signal_mask blocked = signals_change(SIG_BLOCK, inherited) | inherited;
    if (!(blocked & ours) || !blocks_everything(blocked))
        return;
    store_relaxed(&any_hidden, true);
    hidden_signals = blocked & ours;
    signals_change(SIG_UNBLOCK, hidden_signals);
}

void masks_hide_more(ucontext_t *context, signal_mask ours)
{
    if (!hidden_signals || !blocks_everything(mask_of(&context->uc_sigmask)))
        return;
    hidden_signals |= mask_of(&context->uc_sigmask) & ours;
    set_remove(&context->uc_sigmask, ours);
}

static void send_again(const siginfo_t *info)
{
    /* The kernel keeps the sender's details only if a thread names itself, but rt_sigqueueinfo then
     * still sends to the whole process. */
    const long tid = sys(SYS_gettid);
    if (info->si_code == SI_TKILL)
        sys(SYS_rt_tgsigqueueinfo, sys(SYS_getpid), tid, info->si_signo, info);
    else
        sys(SYS_rt_sigqueueinfo, tid, info->si_signo, info);
}

bool masks_send_back(int number, const siginfo_t *info, ucontext_t *context)
{
    if (!(hidden_signals & signal_bit(number)))
        return false;
    hidden_signals &= ~signal_bit(number);
    set_add(&context->uc_sigmask, signal_bit(number));
    signals_change(SIG_BLOCK, signal_bit(number)); /* The handler may have SA_NODEFER. */
    send_again(info);
    return true;
}

signal_mask masks_discard_samples(signal_mask ours)
{
    /* A thread's own signals come out before the process's, so ours are among the first. */
    siginfo_t programs[4];
    size_t count = 0;
    const struct timespec no_wait = {0};
    while (ours && count < COUNT_OF(programs) &&
           sys(SYS_rt_sigtimedwait, &ours, &programs[count], &no_wait, sizeof ours) > 0)
        count += !signal_is_sample(&programs[count]);
    signal_mask pending = 0;
    for (size_t i = 0; i < count; i++) {
        pending |= signal_bit(programs[i].si_signo);
        send_again(&programs[i]);
    }
    return pending;
}
