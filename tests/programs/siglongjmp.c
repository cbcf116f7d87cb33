/* siglongjmp ROUNDS [altstack]: jumps out of a signal handler, again and again. */
#include "support/process.h"

#include <setjmp.h>
#include <signal.h>

static sigjmp_buf escape;

LEAF(recover)

COUNTED static void bail_out(void)
{
    siglongjmp(escape, 1);
}

COUNTED static void handler(int number)
{
    EXPECT(number == SIGUSR1);
    bail_out();
    KEEP();
}

COUNTED static void risky(void)
{
    raise(SIGUSR1);
    abort();
}

int main(int argc, char **argv)
{
    static char alternate[1 << 17];
    const long rounds = number_argument(argc, argv, 1, 1);
    if (has_argument(argc, argv, "altstack"))
        EXPECT(sigaltstack(&(stack_t){.ss_sp = alternate, .ss_size = sizeof alternate}, NULL) == 0);
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_ONSTACK};
    EXPECT(sigaction(SIGUSR1, &action, NULL) == 0);
    for (volatile long round = 0; round < rounds; round++) {
        if (sigsetjmp(escape, 1) == 0)
            risky();
        recover();
        expect_steady_memory(round, rounds);
    }
    return 0;
}
