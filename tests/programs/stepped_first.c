/* stepped_first STEPS ACTION: has a signal handler come in that many instructions into one call,
 * and either `recurse` into a function that never has before, or `fork` during its very first call.
 * Prints how many calls the handler made of that function. */
#include "support/process.h"
#include "support/stepping.h"

static volatile int handlers_calls;

LEAF(leaf)

COUNTED static void nested(int depth, int leaves) /* NOLINT(misc-no-recursion) */
{
    STOP_STEPPING();
    call_times(leaf, leaves);
    if (depth)
        nested(depth - 1, leaves);
    KEEP();
}

COUNTED static void caller(bool stepping, int depth, int leaves)
{
    if (stepping)
        START_STEPPING();
    nested(depth, leaves);
    KEEP();
}

COUNTED static void recursing_handler(int number)
{
    (void)number;
    handlers_calls = 2;
    nested(1, 0);
    KEEP();
}

UNCOUNTED static void forking_handler(int number)
{
    (void)number;
    const pid_t child = fork();
    if (child > 0)
        expect_exit(child, 0);
}

int main(int argc, char **argv)
{
    const bool forks = has_argument(argc, argv, "fork");
    steps_left = number_argument(argc, argv, 1, 0);
    EXPECT(signal(SIGUSR1, forks ? forking_handler : recursing_handler) != SIG_ERR);
    prepare_stepping();
    for (volatile int round = 0; round < 20; round++) {
        const bool stepping = round == (forks ? 0 : 10);
        caller(stepping, stepping, stepping ? 100 : 0);
    }
    printf("%d\n", handlers_calls);
    return 0;
}
