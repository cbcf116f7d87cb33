/* Coroutines that are suspended in the same functions on behalf of different callers. They switch
 * through a scheduler, or with `direct` straight to one another; with `nested` their stacks are
 * arrays on the thread's own. */
#include "support/process.h"

#include <ucontext.h>

enum { FIBRES = 2, STACK_SIZE = 1 << 16, TURNS = 100 };

static ucontext_t scheduler, contexts[FIBRES];
static int current;
static bool direct;

COUNTED static void yield(void)
{
    ucontext_t *from = &contexts[current];
    if (direct)
        current = !current;
    EXPECT(swapcontext(from, direct ? &contexts[current] : &scheduler) == 0);
}

COUNTED static void work(int milliseconds)
{
    burn_ms(milliseconds);
}

LEAF(leaf)

COUNTED static void shared(void)
{
    yield();
    leaf();
    KEEP();
}

COUNTED static void left(void)
{
    for (int i = 0; i < TURNS; i++)
        shared();
    work(100);
    KEEP();
}

COUNTED static void right(void)
{
    for (int i = 0; i < TURNS; i++) {
        yield();
        leaf();
    }
    work(300);
    KEEP();
}

COUNTED static void run_left(void)
{
    left();
    KEEP();
}

COUNTED static void run_right(void)
{
    right();
    KEEP();
}

COUNTED static void resume(int which)
{
    current = which;
    EXPECT(swapcontext(&scheduler, &contexts[which]) == 0);
}

UNCOUNTED static void create(ucontext_t *context, void (*body)(void), void *stack)
{
    EXPECT(getcontext(context) == 0);
    context->uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_SIZE};
    context->uc_link = &scheduler;
    makecontext(context, body, 0);
}

int main(int argc, char **argv)
{
    static char apart[FIBRES][STACK_SIZE];
    char nested[FIBRES][STACK_SIZE];
    const bool is_nested = has_argument(argc, argv, "nested");
    direct = has_argument(argc, argv, "direct");
    create(&contexts[0], run_left, is_nested ? nested[0] : apart[0]);
    create(&contexts[1], run_right, is_nested ? nested[1] : apart[1]);
    for (int turn = 0; turn < FIBRES * (direct ? 1 : TURNS + 1); turn++)
        resume(turn % FIBRES);
    leaf();
    KEEP();
    return 0;
}
