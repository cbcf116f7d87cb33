/* Counts on its descriptors while another thread makes the profile grow and takes snapshots. With
 * `full` it has used them all up; with `no-threads` it may start no more threads. */
#include "support/many_functions.h"
#include "support/process.h"
#include "support/raw_call.h"
#include "support/threading.h"

#include <cprof.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/stat.h>

static atomic_bool may_start, done;

COUNTED static void *worker(void *snapshots)
{
    while (!atomic_load(&may_start))
        sched_yield();
    call_every_pair();
    for (int i = 0; snapshots && i < 20; i++)
        EXPECT(cprof_snapshot("snapshot") == 0);
    atomic_store(&done, true);
    return NULL;
}

/* No limit on threads binds root. Unseen, so that cprof reserves no room to fall back on. */
HELPER void keep_only_access_to_files(void)
{
    if (geteuid() == 0 && raw_call(SYS_setresuid, 65534, 65534, 0) == 0)
        raw_call(SYS_setfsuid, 0, 0, 0);
}

int main(int argc, char **argv)
{
    const bool is_full = has_argument(argc, argv, "full");
    const bool has_no_threads = has_argument(argc, argv, "no-threads");
    const int data = open("data", O_RDWR | O_CREAT | O_TRUNC, 0644), lowest = dup(data);
    EXPECT(lowest >= 0 && close(lowest) == 0);
    if (has_no_threads)
        keep_only_access_to_files();
    const pthread_t thread = start_thread(worker, has_no_threads ? NULL : argv, 0);
    if (is_full)
        EXPECT(setrlimit(RLIMIT_NOFILE, &(struct rlimit){(rlim_t)lowest, (rlim_t)lowest}) == 0);
    if (has_no_threads)
        EXPECT(setrlimit(RLIMIT_NPROC, &(struct rlimit){0, 0}) == 0);
    atomic_store(&may_start, true);
    while (!atomic_load(&done)) {
        usleep(20);
        if (is_full)
            continue;
        EXPECT(dup(data) == lowest && close(lowest) == 0);
        EXPECT(dup2(data, lowest) == lowest);
        usleep(20);
        EXPECT(close(lowest) == 0);
    }
    join_thread(thread);
    struct stat status;
    EXPECT(fstat(data, &status) == 0 && status.st_size == 0);
    return 0;
}
