/* spends_cpu WAY: uses CPU time in one of many ways, and prints how many seconds that came to. */
#include "support/process.h"
#include "support/threading.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum { MILLISECONDS = 120 };

COUNTED static void computes(void)
{
    burn_ms(MILLISECONDS);
}

COUNTED static void calls_kernel(void)
{
    for (struct cpu_deadline end = cpu_deadline_in(MILLISECONDS); !has_passed(&end);)
        for (int i = 0; i < 100; i++)
            getppid();
}

COUNTED static void faults(void)
{
    enum { SIZE = 1 << 20 };
    for (struct cpu_deadline end = cpu_deadline_in(MILLISECONDS); !has_passed(&end);) {
        volatile char *pages =
            mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        for (int at = 0; at < SIZE; at += 4096)
            pages[at] = 1;
        munmap((char *)pages, SIZE);
    }
}

COUNTED static void *brief(void *unused)
{
    burn_ms(1);
    return unused;
}

COUNTED static void *steady(void *unused)
{
    computes();
    return unused;
}

UNCOUNTED static void handler(int number)
{
    (void)number;
}

HELPER void mask(int how, bool all)
{
    sigset_t set;
    (all ? sigfillset : sigemptyset)(&set);
    sigaddset(&set, SIGPROF);
    EXPECT(sigprocmask(how, &set, NULL) == 0);
}

int main(int argc, char **argv)
{
    const int64_t start_us = clock_us(CLOCK_PROCESS_CPUTIME_ID);
    if (has_argument(argc, argv, "blocks") || has_argument(argc, argv, "blocks-all"))
        mask(SIG_BLOCK, has_argument(argc, argv, "blocks-all"));
    if (has_argument(argc, argv, "takes"))
        signal(SIGPROF, handler), signal(SIGVTALRM, handler);
    for (int number = 1; has_argument(argc, argv, "takes-all") && number < NSIG; number++)
        signal(number, handler);
    if (has_argument(argc, argv, "no-queue"))
        EXPECT(setrlimit(RLIMIT_SIGPENDING, &(struct rlimit){0, 0}) == 0);

    if (has_argument(argc, argv, "computes"))
        computes();
    if (has_argument(argc, argv, "calls_kernel"))
        calls_kernel();
    if (has_argument(argc, argv, "faults"))
        faults();
    if (has_argument(argc, argv, "thread"))
        run_threads(1, steady);
    if (has_argument(argc, argv, "sleeps")) {
        burn_ms(2); /* A run with no sample at all gets another note. */
        sleep_ms(300);
    }
    for (int i = 0; has_argument(argc, argv, "threads") && i < 2 * MILLISECONDS; i++)
        run_threads(1, brief);

    if (has_argument(argc, argv, "unblocks"))
        mask(SIG_UNBLOCK, true);
    printf("%f\n", (double)(clock_us(CLOCK_PROCESS_CPUTIME_ID) - start_us) / 1e6);
    fflush(stdout);
    if (has_argument(argc, argv, "_exit"))
        _exit(0);
    return 0;
}
