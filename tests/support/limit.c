/* limit SECONDS COMMAND...: runs a command in a process group of its own, and ends whatever is left
 * of that group when the command ends, time runs out (status 124) or the caller goes away. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIMED_OUT = 124, FAILED = 125, NOT_FOUND = 127, SIGNAL_BASE = 128 };

static volatile sig_atomic_t group, stopped_by;

static void stop(int signal_number)
{
    stopped_by = signal_number;
    kill(-group, SIGKILL);
}

static _Noreturn void start(char **command)
{
    setpgid(0, 0);
    /* A shell starts background jobs with these ignored, which programs under test would inherit.
     */
    signal(SIGINT, SIG_DFL);
    signal(SIGQUIT, SIG_DFL);
    signal(SIGPIPE, SIG_DFL);
    execvp(command[0], command);
    perror(command[0]);
    _exit(NOT_FOUND);
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: limit SECONDS COMMAND...\n", stderr);
        return FAILED;
    }
    pid_t child = fork();
    if (child < 0) {
        perror("fork");
        return FAILED;
    }
    if (child == 0)
        start(argv + 2);
    setpgid(child, child);
    group = child;
    signal(SIGALRM, stop);
    signal(SIGINT, stop);
    signal(SIGTERM, stop);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    alarm((unsigned)strtoul(argv[1], NULL, 10));

    int status = 0;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return FAILED;
    kill(-child, SIGKILL);
    if (stopped_by == SIGALRM)
        return TIMED_OUT;
    return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_BASE + WTERMSIG(status);
}
