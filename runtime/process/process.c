#include "process/process.h"

#include <errno.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/resource.h>

#include "base/warn.h"
#include "count/calls.h"
#include "file/extents.h"
#include "imports/imports.h"
#include "process/control.h"
#include "process/identity.h"
#include "process/links.h"
#include "process/module_scan.h"
#include "process/modules.h"
#include "process/pause.h"
#include "process/settings.h"
#include "process/signals.h"
#include "process/thread.h"
#include "sample/events.h"
#include "sample/wall.h"
#include "wrap/next.h"

bool process_started;
_Alignas(SMALLEST_PAGE) union fork_witness fork_witness;

static int32_t starting_thread; /* Its id; -1 once it is done. */
static uint32_t pid;
static uint64_t first_wall_ns, first_cpu_ns;
static long first_waits;
static _Thread_local signal_mask mask_before_fork __attribute__((tls_model("initial-exec")));

uint32_t process_id(void)
{
    return pid;
}

void process_saw_hooks(enum cprof_hooks hooks)
{
    if (load_relaxed(&stored_process->hooks) & hooks)
        return;
    or_relaxed(&stored_process->hooks, hooks);
    if (hooks & (CPROF_HOOKS_INSTRUMENT | CPROF_HOOKS_PG))
        wall_saw_stacks();
}

void process_update_times(void)
{
    store_relaxed(&stored_process->wall_ns, clock_ns(CLOCK_MONOTONIC) - first_wall_ns);
    store_relaxed(&stored_process->cpu_ns, clock_ns(CLOCK_PROCESS_CPUTIME_ID) - first_cpu_ns);
    pause_update_time();
}

void wipe_on_fork(void *page)
{
    enum { WIPE_ON_FORK = 18 };
    if (getauxval(AT_PAGESZ) == SMALLEST_PAGE)
        sys(SYS_madvise, page, SMALLEST_PAGE, WIPE_ON_FORK);
}

static long waits(void)
{
    struct rusage usage = {0};
    sys(SYS_getrusage, RUSAGE_SELF, &usage);
    return usage.ru_nvcsw;
}

static void begin_profile(bool forked)
{
    pid = (uint32_t)sys(SYS_getpid);
    store_relaxed(&fork_witness.in_same_process, true);
    identity_open_profile(forked);
    events_record();
    /* From here, so that making the file is not reported as the program's time. */
    first_wall_ns = clock_ns(CLOCK_MONOTONIC);
    first_cpu_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    first_waits = waits();
    pause_start(forked);
}

static void start_first_thread(const struct thread *parent)
{
    struct thread *thread = thread_current();
    if (!thread)
        return;
    thread->cpu_base -= clock_ns(CLOCK_THREAD_CPUTIME_ID);
    if (parent) {
        thread->machine_stack = parent->machine_stack;
        calls_inherit(thread->lanes, parent->lanes);
    }
}

/* Other threads may have held any lock or been halfway through any table, so the child takes over
 * none of them. It keeps only what never changes: settings, modules, and its own open calls. */
void process_restart_if_forked(void)
{
    if (!process_started || load_published(&starting_thread) != -1)
        return;
    const signal_mask saved = signals_block();
    if (pid != (uint32_t)sys(SYS_getpid) || !load_relaxed(&fork_witness.in_same_process)) {
        const bool in_hook = this_thread && lane_is_busy(this_thread->lanes);
        struct thread *parent = threads_forget();
        extents_forget();
        chunks_forget();
        links_restart();
        samples_forget();
        wall_forget();
        imports_forget();
        control_forget();
        begin_profile(true);
        modules_record_again();
        sampler_inherit();
        start_first_thread(parent);
        /* A hook that this fork interrupted goes on with the old lane. */
        extents_release_forgotten(in_hook);
    }
    signals_restore(saved);
}

/* The kernel restarts a fork that a signal interrupts, which for a large process is forever. */
static void before_fork(void)
{
    mask_before_fork = signals_change(SIG_BLOCK, signal_bit(settings.sampling_signal));
}

static void after_fork(void)
{
    if (!(mask_before_fork & signal_bit(settings.sampling_signal)))
        sampler_unblock();
}

static void after_fork_in_child(void)
{
    const int saved = errno;
    process_restart_if_forked();
    thread_run_unrecorded(wall_start);
    after_fork();
    errno = saved;
}

bool process_ready(void)
{
    for (;;) {
        const int32_t starter = load_published(&starting_thread);
        if (starter <= 0 || starter == sys(SYS_gettid))
            return starter == -1;
        sys(SYS_sched_yield);
    }
}

void process_start(void)
{
    int32_t nobody = 0;
    if (load_published(&starting_thread) ||
        !__atomic_compare_exchange_n(&starting_thread, &nobody, (int32_t)sys(SYS_gettid), false,
                                     __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
        process_ready();
        return;
    }
    const int saved_errno = errno;
    const signal_mask saved = signals_block();
    process_started = true;
    wipe_on_fork(&fork_witness);
    warn_start();
    settings_read();
    threads_start();
    begin_profile(false);
    modules_scan();
    signals_start();
    publish(&starting_thread, -1);
    start_first_thread(NULL);
    signals_restore(saved);

    /* These may allocate, and the allocator may have hooks. */
    next_find_all();
    pthread_atfork(before_fork, after_fork, after_fork_in_child);
    wall_start();
    imports_start();
    errno = saved_errno;
}

/* Counting goes on after this: the file is as good at the last instruction as it is now. */
__attribute__((destructor(101))) static void process_exiting(void)
{
    if (!process_started)
        return;
    process_notice_fork();
    if (pid != (uint32_t)sys(SYS_getpid))
        return; /* A vfork child, in its parent's memory. */
    imports_audit();
    if (waits() > first_waits)
        or_relaxed(&stored_process->flags, CPROF_PROCESS_WAITED);
    threads_update_records();
    process_update_times();
    store_relaxed(&stored_process->state, CPROF_STATE_EXITED);
    store_flush();
}
