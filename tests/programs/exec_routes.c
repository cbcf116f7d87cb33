/* exec_routes ROUTE: works with every signal blocked, then replaces itself, in an empty
 * environment, with ./after_exec. Built with -DAFTER, this is that program, which must be left in
 * peace. */
#include "support/process.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/syscall.h>

#ifdef AFTER
int main(int argc, char **argv)
{
    sigset_t pending, all;
    EXPECT(argc == 2 && sigpending(&pending) == 0);
    /* A system call goes past the wrappers, and may leave only a signal that is ignored. */
    for (int number = 1; number < NSIG; number++)
        EXPECT(sigismember(&pending, number) != 1 ||
               (number == SIGURG && !strcmp(argv[1], "syscall")));
    EXPECT(strcmp(argv[1], "ignoring") != 0 || signal(SIGPROF, SIG_DFL) == SIG_IGN);
    sigfillset(&all);
    return sigprocmask(SIG_UNBLOCK, &all, NULL);
}
#else
COUNTED static void after_failure(void)
{
    burn_ms(40);
}

int main(int argc, char **argv)
{
    EXPECT(argc == 2);
    static char *empty[] = {NULL};
    char path[] = "./after_exec", *arguments[] = {path, argv[1], NULL};
    if (has_argument(argc, argv, "ignoring")) {
        signal(SIGPROF, SIG_IGN);
        EXPECT(execl("./missing", "missing", (char *)NULL) == -1 && errno == ENOENT);
        after_failure();
    }
    sigset_t all;
    sigfillset(&all);
    EXPECT(sigprocmask(SIG_BLOCK, &all, NULL) == 0);
    burn_ms(15);
    environ = empty;
    if (has_argument(argc, argv, "syscall"))
        syscall(SYS_execve, path, arguments, empty);
    else if (has_argument(argc, argv, "execve"))
        execve(path, arguments, empty);
    else if (has_argument(argc, argv, "execvp"))
        execvp(path, arguments);
    else if (has_argument(argc, argv, "execlp"))
        execlp(path, path, argv[1], (char *)NULL);
    else if (has_argument(argc, argv, "execle"))
        execle(path, path, argv[1], (char *)NULL, empty);
    else if (has_argument(argc, argv, "execvpe"))
        execvpe(path, arguments, empty);
    else if (has_argument(argc, argv, "fexecve"))
        fexecve(open(path, O_RDONLY), arguments, empty);
    else
        execv(path, arguments);
    return 1;
}
#endif
