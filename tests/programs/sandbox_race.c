/* Enters a sandbox while another thread is in the runtime, with signals blocked and a helper thread
 * running. That thread must live, and get its signals back. */
#include "support/sandbox.h"
#include "support/threading.h"

#include <cprof.h>
#include <signal.h>
#include <stdatomic.h>

static atomic_int busy_tid, snapshots;
static atomic_bool is_sandboxed, was_signalled;

UNCOUNTED static void on_signal(int number)
{
    (void)number;
    atomic_store(&was_signalled, true);
}

COUNTED static void *takes_snapshots(void *unused)
{
    atomic_store(&busy_tid, (int)syscall(SYS_gettid));
    while (!atomic_load(&is_sandboxed)) {
        cprof_snapshot("snapshot");
        atomic_fetch_add(&snapshots, 1);
    }
    for (;;)
        spin(1000);
    return unused;
}

int main(void)
{
    const pid_t pid = getpid();
    signal(SIGUSR1, on_signal);
    EXPECT(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    start_thread(takes_snapshots, NULL, 0);
    while (atomic_load(&snapshots) < 3)
        sleep_ms(1);
    allow_only((const int[]){SYS_exit_group, SYS_rt_sigreturn, SYS_futex, SYS_tgkill, END}, true);
    atomic_store(&is_sandboxed, true);
    EXPECT(syscall(SYS_tgkill, pid, atomic_load(&busy_tid), SIGUSR1) == 0);
    while (!atomic_load(&was_signalled))
        spin(1000);
    return 0;
}
