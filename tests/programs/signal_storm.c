/* A handler with hooks fires 10,000 times a second, on the stack that the argument names, and calls
 * the same function as the code it interrupts. Prints both counts. */
#include "support/process.h"

#include <signal.h>
#include <sys/time.h>

enum { SIGNALS = 3000, STACK_SIZE = 1 << 17 };

static volatile sig_atomic_t handled;

LEAF(shared)

COUNTED static void handler(int number)
{
    EXPECT(number == SIGALRM);
    shared();
    handled++;
}

COUNTED static void work(void)
{
    shared();
    KEEP();
}

HELPER void set_interval(long microseconds)
{
    struct itimerval timer = {{0, microseconds}, {0, microseconds}};
    EXPECT(setitimer(ITIMER_REAL, &timer, NULL) == 0);
}

int main(int argc, char **argv)
{
    static char below[STACK_SIZE];
    char above[STACK_SIZE];
    stack_t stack = {.ss_sp = has_argument(argc, argv, "above") ? above : below,
                     .ss_size = STACK_SIZE};
    if (!has_argument(argc, argv, "ordinary"))
        EXPECT(sigaltstack(&stack, NULL) == 0);
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_ONSTACK};
    EXPECT(sigaction(SIGALRM, &action, NULL) == 0);

    long works = 0;
    set_interval(100);
    for (; handled < SIGNALS; works++)
        work();
    set_interval(0);
    signal(SIGALRM, SIG_IGN);
    EXPECT(sigaltstack(&(stack_t){.ss_flags = SS_DISABLE, .ss_size = STACK_SIZE}, NULL) == 0);
    printf("%ld %d\n", works, (int)handled);
    return 0;
}
