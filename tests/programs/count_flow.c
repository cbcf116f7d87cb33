/* count_flow SCENE: threads, signals, forks and pauses, in a program without hooks. */
#include "support/process.h"
#include "support/stepping.h"
#include "support/threading.h"

#include <cprof.h>
#include <setjmp.h>
#include <sys/syscall.h>

/* Often enough for a site to be given a stub of its own. */
enum { MANY = 100000 };

static volatile int sink;

COUNTED static void leaf(void)
{
    sink = 1;
}

COUNTED static void call_leaf(long times)
{
    for (long i = 0; i < times; i++)
        leaf();
    KEEP();
}

COUNTED static void *worker(void *unused)
{
    for (long i = 0; i < 5000000; i++)
        leaf();
    return unused;
}

COUNTED static void *brief_worker(void *unused)
{
    call_leaf(300);
    return unused;
}

COUNTED static void on_signal(int number)
{
    (void)number;
    call_leaf(1);
    KEEP();
}

/* A handler interrupts each instruction of the ways to count, and takes the same way itself. */
COUNTED static void stepped(void)
{
    prepare_stepping();
    signal(SIGUSR1, on_signal);
    for (int warmth = 0; warmth < 2; warmth++) {
        for (long steps = 0; steps < 200; steps++) {
            steps_left = steps;
            START_STEPPING();
            call_leaf(1);
            while (steps_left >= 0)
                KEEP();
        }
        call_leaf(MANY);
    }
}

static jmp_buf landing;

COUNTED static void jump_back(void)
{
    longjmp(landing, 1);
}

COUNTED static void jumps(void)
{
    for (volatile long i = 0; i < MANY; i++)
        if (!setjmp(landing))
            jump_back();
}

COUNTED static void forks(bool runs_handlers)
{
    call_leaf(MANY);
    const pid_t child = runs_handlers ? fork() : (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
    call_leaf(child ? 7 : MANY / 2);
    if (!child)
        _exit(0);
    expect_exit(child, 0);
    printf("%d\n", (int)child);
}

COUNTED static void pauses(void)
{
    for (int round = 0; round < 3; round++) {
        call_leaf(MANY);
        cprof_pause();
        call_leaf(MANY);
        cprof_resume();
    }
    EXPECT(cprof_snapshot("snapshot") == 0);
    call_leaf(5);
}

/* Even with hot sites, no code is writable. */
COUNTED static void check_protections(void)
{
    char line[4096];
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, sizeof line, maps))
        EXPECT(!strstr(line, " rwx"));
    fclose(maps);
}

int main(int argc, char **argv)
{
    if (has_argument(argc, argv, "threads"))
        run_threads(8, worker);
    for (int i = 0; i < 30 && has_argument(argc, argv, "brief"); i++)
        run_threads(50, brief_worker);
    if (has_argument(argc, argv, "burns"))
        burn_ms(100);
    if (has_argument(argc, argv, "stepped"))
        stepped();
    if (has_argument(argc, argv, "jumps"))
        jumps();
    if (has_argument(argc, argv, "fork") || has_argument(argc, argv, "clone"))
        forks(has_argument(argc, argv, "fork"));
    if (has_argument(argc, argv, "pauses"))
        pauses();
    if (has_argument(argc, argv, "plain")) {
        errno = EDOM;
        call_leaf(MANY);
        EXPECT(errno == EDOM);
        check_protections();
    }
    if (has_argument(argc, argv, "killed"))
        raise(SIGKILL);
    return 0;
}
