/* An interpreter's loop: it catches a million errors and never returns in between. */
#include "support/process.h"

#include <setjmp.h>

enum { ROUNDS = 1000000 };

static jmp_buf on_error;

LEAF(recover)
LEAF(afterwards)

COUNTED static void thrower(void)
{
    longjmp(on_error, 1);
}

COUNTED static void middle(long depth)
{
    if (depth > 0)
        middle(depth - 1);
    else
        thrower();
    KEEP();
}

COUNTED static void catcher(void)
{
    for (volatile long round = 0; round < ROUNDS; round++) {
        /* In every other round, the next call after the jump is the one that was left. */
        if (setjmp(on_error) == 0)
            middle(1);
        else if (round % 2)
            recover();
        expect_steady_memory(round, ROUNDS);
    }
}

/* Returns straight after the jump, with no call that could reveal it. */
COUNTED static void catches_and_returns(void)
{
    if (setjmp(on_error) == 0)
        middle(1);
    KEEP();
}

COUNTED static void catches_and_works(void)
{
    if (setjmp(on_error) == 0)
        middle(1);
    burn_ms(100);
}

int main(void)
{
    catcher();
    catches_and_returns();
    afterwards();
    catches_and_works();
    return 0;
}
