#include "process/process.h"

#include <errno.h>
#include <pthread.h>

#include "base/descriptors.h"
#include "base/next.h"
#include "base/own_code.h"
#include "base/recording.h"
#include "base/seccomp.h"
#include "base/settings.h"
#include "base/startup.h"
#include "base/warn.h"
#include "file/extents.h"
#include "modules/module_scan.h"
#include "modules/modules.h"
#include "process/confinement.h"
#include "process/ending.h"
#include "process/identity.h"
#include "process/inherited_filters.h"
#include "process/late_libraries.h"
#include "process/pause.h"
#include "sample/events.h"
#include "sources/calls/links.h"
#include "sources/calls/reopen.h"
#include "sources/heap/heap.h"
#include "sources/latency/latency.h"
#include "sources/patch/counters.h"
#include "sources/patch/patch.h"
#include "sources/timers/handler.h"
#include "sources/timers/signals.h"
#include "sources/timers/timers.h"
#include "sources/wall/wall.h"
#include "thread/clocks.h"
#include "thread/thread.h"

static _Thread_local signal_mask blocked_for_fork __attribute__((tls_model("initial-exec")));

static void refresh_tables(void)
{
    threads_refresh_tables();
    counters_refresh();
}

/* For a new process or a forked child. Returns the state that the forking thread had, if any. */
static struct thread *begin_profile(void)
{
    struct thread *parent = threads_begin();
    identity_open_profile(fork_depth > 0);
    confinement_start();
    events_record();
    clocks_begin();
    modules_begin(refresh_tables);
    patch_begin();
    heap_begin();
    latency_begin();
    timers_begin();
    links_update();
    return parent;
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

/* A child keeps only what never changes: settings, modules, and its own open calls. */
static void restart_in_child(void)
{
    const struct thread *parent = begin_profile();
    start_first_thread(parent);
    /* A hook that this fork interrupted goes on with the old lane. */
    extents_release_forgotten(parent && stack_is_held(&parent->lanes->stack));
}

/* The kernel restarts a fork that a signal interrupts, which for a large process is forever. */
static void before_fork(void)
{
    const signal_mask ours = signals_sampling();
    blocked_for_fork = ours & ~signals_change(SIG_BLOCK, ours);
}

/* A sample that fell due meanwhile counts as overhead. */
static void after_fork(void)
{
    signals_change(SIG_UNBLOCK, blocked_for_fork);
}

static void after_fork_in_child(void)
{
    const int saved = errno;
    /* If an earlier handler started a thread, the library's wrapper has already done this. */
    if (RUNTIME_IS_SHARED)
        run_as_only_thread(fork_check);
    else
        fork_check();
    thread_run_unrecorded(wall_start);
    after_fork();
    errno = saved;
}

static void on_toggle(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info, (void)context;
    set_paused(!is_paused());
}

static void warn_of_lost_toggle(void)
{
    warn("CPROF_TOGGLE has no more effect: the program has taken that signal");
}

static void take_signals(void)
{
    /* Under a filter from before an exec. These two are not made through sys(). */
    if (!sys_is_allowed(SYS_rt_sigaction, settings.sampling_signal) ||
        !sys_is_allowed(SYS_rt_sigreturn, 0)) {
        or_relaxed(&stored_writer->flags, CPROF_FILTERED_SIGNALS);
        return;
    }
    sampler_start();
    if (settings.toggle_signal &&
        !signals_claim(CLAIM_TOGGLE, settings.toggle_signal, on_toggle, warn_of_lost_toggle))
        warn("CPROF_TOGGLE has no effect: the program has its own handler for that signal");
}

/* These may allocate, and the allocator may have hooks or start threads. So they come last, with
 * the program's own signal mask. */
static void start_with_libc(void (*library_loaded)(void))
{
    struct thread *thread = thread_begin_unrecorded();
    next_find_all();
    pthread_atfork(before_fork, after_fork, after_fork_in_child);
    heap_find_allocators();
    latency_find_functions();
    patch_start();
    heap_reach_unpatched();
    thread_run_unrecorded(wall_start);
    late_libraries_watch(library_loaded);
    thread_end_unrecorded(thread);
}

void process_start(void (*library_loaded)(void))
{
    filters_inherit();
    if (!startup_begin())
        return;
    const int saved_errno = errno;
    const signal_mask saved = signals_block();
    fork_watch(restart_in_child);
    warn_start();
    settings_read();
    recording_paused = settings.paused;
    begin_profile();
    modules_scan();
    module_set_runtime_code(own_code());
    take_signals();
    latency_start();
    startup_end();
    start_first_thread(NULL);
    signals_restore(saved);
    start_with_libc(library_loaded);
    errno = saved_errno;
}

/* Counting goes on after this: the file is as good at the last instruction as it is now. */
__attribute__((destructor(101))) static void process_exiting(void)
{
    if (!runtime_started)
        return;
    fork_notice();
    if (process_id != (uint32_t)sys(SYS_getpid))
        return; /* A vfork child, in its parent's memory. */
    patch_audit();
    process_may_end();
    store_relaxed(&stored_process->state, CPROF_STATE_EXITED);
    store_flush();
}
