#include "process/ending.h"

#include "base/startup.h"
#include "sources/timers/masks.h"
#include "sources/timers/timers.h"
#include "thread/clocks.h"
#include "thread/thread.h"

bool process_may_end(void)
{
    if (!runtime_started || !startup_is_done() || !load_relaxed(&fork_witness.in_same_process) ||
        process_id != (uint32_t)sys(SYS_getpid))
        return false;
    if (clocks_saw_waits())
        or_relaxed(&stored_process->flags, CPROF_PROCESS_WAITED);
    sampler_settle();
    threads_update_records();
    clocks_update();
    return true;
}

struct before_exec process_begin_exec(void)
{
    const struct before_exec before = {process_may_end() && sampler_mute(true), hidden_signals};
    if (before.hidden)
        signals_change(SIG_BLOCK, before.hidden);
    signals_set_for_exec(true);
    return before;
}

int process_exec_failed(struct before_exec before)
{
    const int saved = errno;
    signals_set_for_exec(false);
    if (before.hidden)
        signals_change(SIG_UNBLOCK, before.hidden);
    if (before.muted)
        sampler_mute(false);
    errno = saved;
    return -1;
}
