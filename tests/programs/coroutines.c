/* Coroutines that yield from inside open calls, are resumed by one thread after another, and whose
 * stacks are unmapped while those calls are still open. */
#include "support/process.h"
#include "support/threading.h"

#include <sys/mman.h>
#include <ucontext.h>

enum { COROUTINES = 4, STACK_SIZE = 1 << 17, SHIFTS = 20 };

#ifndef TURNS
#define TURNS 250
#endif

static ucontext_t scheduler, contexts[COROUTINES];
static int current;
static long steps;

LEAF(leaf)

COUNTED static void yield(void)
{
    EXPECT(swapcontext(&contexts[current], &scheduler) == 0);
}

COUNTED static void step(void)
{
    steps++;
    leaf();
    yield();
    KEEP();
}

COUNTED static void coroutine(void)
{
    for (;;)
        step();
}

COUNTED static void resume(int which)
{
    current = which;
    EXPECT(swapcontext(&scheduler, &contexts[which]) == 0);
}

COUNTED static void *shift(void *unused)
{
    for (int turn = 0; turn < TURNS * COROUTINES; turn++)
        resume(turn % COROUTINES);
    return unused;
}

COUNTED static void afterwards(void)
{
    call_times(leaf, 10);
    burn_ms(20);
}

UNCOUNTED static void create(ucontext_t *context)
{
    EXPECT(getcontext(context) == 0);
    context->uc_stack.ss_size = STACK_SIZE;
    context->uc_stack.ss_sp =
        mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(context->uc_stack.ss_sp != MAP_FAILED);
    makecontext(context, coroutine, 0);
}

int main(int argc, char **argv)
{
    for (int i = 0; i < COROUTINES; i++)
        create(&contexts[i]);
    for (int i = 0; i < SHIFTS; i++) {
        if (i % 2 == 0 && has_argument(argc, argv, "migrate"))
            run_threads(1, shift);
        else
            shift(NULL);
        if (!has_argument(argc, argv, "unmeasured"))
            expect_steady_memory(i, SHIFTS);
    }
    for (int i = 0; i < COROUTINES; i++)
        EXPECT(munmap(contexts[i].uc_stack.ss_sp, STACK_SIZE) == 0);
    afterwards();
    EXPECT(steps == (long)SHIFTS * TURNS * COROUTINES);
    return 0;
}
