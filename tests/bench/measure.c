/* measure LOG REPEATS COMMAND...: runs a command REPEATS times and appends a line to LOG: the mean
 * CPU seconds, the mean elapsed seconds, and the peak resident bytes. Fails if the command does. */
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double seconds(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void run(char **command)
{
    pid_t child;
    int status = 0, failure = posix_spawnp(&child, command[0], NULL, NULL, command, environ);
    if (failure) {
        fprintf(stderr, "measure: %s: %s\n", command[0], strerror(failure));
        exit(1);
    }
    if (waitpid(child, &status, 0) != child || status != 0) {
        fprintf(stderr, "measure: %s: %s %d\n", command[0],
                WIFSIGNALED(status) ? "signal" : "status",
                WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
        exit(1);
    }
}

int main(int argc, char **argv)
{
    int repeats = argc > 3 ? atoi(argv[2]) : 0;
    if (repeats < 1) {
        fputs("usage: measure LOG REPEATS COMMAND...\n", stderr);
        return 2;
    }
    /* What children have used survives exec, so a shell may have left some. */
    struct rusage before, after;
    getrusage(RUSAGE_CHILDREN, &before);
    double start = now();
    for (int i = 0; i < repeats; i++)
        run(argv + 3);
    double elapsed = now() - start;
    getrusage(RUSAGE_CHILDREN, &after);
    double cpu = seconds(after.ru_utime) - seconds(before.ru_utime) + seconds(after.ru_stime) -
                 seconds(before.ru_stime);

    FILE *log = fopen(argv[1], "a");
    if (log)
        fprintf(log, "%.9f %.9f %ld\n", cpu / repeats, elapsed / repeats, after.ru_maxrss * 1024);
    if (!log || fclose(log) != 0) {
        perror(argv[1]);
        return 1;
    }
    return 0;
}
