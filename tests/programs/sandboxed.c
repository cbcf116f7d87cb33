/* Enters a sandbox that kills it for any system call but those of the policy in its argument. */
#include "support/many_functions.h"
#include "support/process.h"
#include "support/sandbox.h"
#include "support/threading.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

LEAF(early)

static atomic_bool has_started, is_sandboxed, may_finish;

/* Without a system call. */
COUNTED static void compute(void)
{
    for (int i = 0; i < 1000; i++)
        spin(100000);
}

COUNTED static void *bystander(void *unused)
{
    atomic_store(&has_started, true);
    while (!atomic_load(&is_sandboxed))
        spin(1000);
    compute();
    atomic_store(&may_finish, true);
    for (;;)
        spin(1000);
    return unused;
}

/* Allows all that the loader needs, but kills for some of what cprof would like. */
HELPER void exec_in_sandbox(char *program)
{
    char **const first_environment = environ;
    static const uint32_t forbidden[] = {SYS_fstatfs, SYS_getrusage, SYS_timer_create,
                                         SYS_madvise, SYS_getppid,   SYS_ioctl};
    for (size_t half = 0; half < 2; half++) {
        struct filter_step steps[8] = {{LOAD_WORD, 0, 0, NUMBER_OFFSET}};
        for (size_t i = 0; i < 3; i++) {
            steps[1 + 2 * i] = (struct filter_step){JUMP_IF_EQUAL, 0, 1, forbidden[3 * half + i]};
            steps[2 + 2 * i] = (struct filter_step){RETURN, 0, 0, KILL_PROCESS};
        }
        steps[7] = (struct filter_step){RETURN, 0, 0, ALLOW};
        EXPECT(prctl(PR_SET_SECCOMP, FILTER_MODE, &(struct filter_program){8, steps}) == 0);
    }
    EXPECT(execle(program, program, NULL, first_environment) == 0);
}

HELPER void make_bad_requests(void)
{
    const struct filter_step no_return = {LOAD_WORD, 0, 0, NUMBER_OFFSET};
    EXPECT(syscall(SYS_seccomp, SET_FILTER, 0, NULL) == -1 && errno == EFAULT);
    EXPECT(syscall(SYS_seccomp, 0, 1, NULL) == -1 && errno == EINVAL);
    EXPECT(prctl(PR_SET_SECCOMP, FILTER_MODE, 8) == -1 && errno == EFAULT);
    EXPECT(prctl(PR_SET_SECCOMP, FILTER_MODE, &(struct filter_program){1, (void *)8}) == -1);
    EXPECT(prctl(PR_SET_SECCOMP, FILTER_MODE, &(struct filter_program){1, &no_return}) == -1);
}

int main(int argc, char **argv)
{
    call_times(early, 1000);
    EXPECT(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    const bool has_threads = has_argument(argc, argv, "threads");
    if (has_argument(argc, argv, "refused"))
        make_bad_requests();
    if (has_argument(argc, argv, "strict"))
        EXPECT(prctl(PR_SET_SECCOMP, STRICT_MODE) == 0);
    if (has_argument(argc, argv, "no-tsc"))
        (void)prctl(PR_SET_TSC, PR_TSC_SIGSEGV); /* Only x86 has it. */
    if (has_argument(argc, argv, "exec"))
        exec_in_sandbox(argv[0]);
    if (has_argument(argc, argv, "no-signals"))
        allow_only((const int[]){SYS_exit_group, END}, false);
    if (has_threads) {
        start_thread(bystander, NULL, 0);
        /* libc makes system calls of its own to start a thread. */
        while (!atomic_load(&has_started))
            sleep_ms(1);
        allow_only((const int[]){SYS_exit_group, SYS_rt_sigreturn, SYS_futex, END}, true);
    }
    if (has_argument(argc, argv, "server")) {
        allow_only((const int[]){SYS_exit_group, SYS_rt_sigreturn, SYS_rt_sigprocmask, SYS_mmap,
                                 SYS_munmap, SYS_mremap, SYS_clone, SYS_set_robust_list,
#ifdef SYS_fork
                                 SYS_fork, SYS_set_tid_address,
#endif
                                 SYS_gettid, SYS_getpid, SYS_wait4, SYS_clock_gettime, END},
                   false);
        if (fork() != 0)
            expect_exit(-1, 0);
    }
    atomic_store(&is_sandboxed, true);
    call_every_pair();
    compute();
    while (has_threads && !atomic_load(&may_finish))
        spin(1000);
    if (has_argument(argc, argv, "strict"))
        syscall(SYS_exit, 0);
    return 0;
}
