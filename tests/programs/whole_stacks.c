/* Spends time, or allocates, at the end of stacks that are hard to follow. The argument picks one.
 */
#include "support/program.h"

#include <pthread.h>
#include <signal.h>
#include <ucontext.h>

static void *volatile block;

#define ALLOCATE(size) free(block = malloc(size))

COUNTED static int compare(const void *a, const void *b)
{
    burn_ms(100);
    return *(const int *)a - *(const int *)b;
}

COUNTED static void sorter(void)
{
    int numbers[] = {2, 1};
    void (*volatile sort)(void *, size_t, size_t, int (*)(const void *, const void *)) = qsort;
    sort(numbers, 2, sizeof *numbers, compare);
    KEEP();
}

COUNTED static void handler(int number)
{
    burn_ms(number ? 100 : 0);
}

COUNTED static void raiser(void)
{
    static char stack[1 << 17];
    const struct sigaction handling = {.sa_handler = handler, .sa_flags = SA_ONSTACK};
    EXPECT(sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL) == 0);
    EXPECT(sigaction(SIGUSR1, &handling, NULL) == 0 && kill(getpid(), SIGUSR1) == 0);
}

COUNTED static void *in_thread(void *unused)
{
    burn_ms(100);
    return unused;
}

COUNTED static void callbacks(void)
{
    pthread_t thread;
    sorter();
    raiser();
    EXPECT(pthread_create(&thread, NULL, in_thread, NULL) == 0 && pthread_join(thread, NULL) == 0);
}

/* The next four have frames of one size, so that the same slots hold the same inner calls. */
COUNTED static void allocates(void)
{
    ALLOCATE(8);
    KEEP();
}

#define CALLS(name, callee)                                                                        \
    COUNTED static void name(void)                                                                 \
    {                                                                                              \
        callee();                                                                                  \
        KEEP();                                                                                    \
    }
CALLS(shared, allocates)
CALLS(left, shared)
CALLS(right, shared)

COUNTED static void alternate(void)
{
    static void (*volatile const sides[])(void) = {left, right, right};
    for (int i = 0; i < 3000; i++)
        sides[i % 3]();
    KEEP();
}

static void odd(long depth, void (*bottom)(void));

COUNTED static void even(long depth, void (*bottom)(void))
{
    depth ? odd(depth - 1, bottom) : bottom();
    KEEP();
}

COUNTED static void midway(long depth, void (*bottom)(void))
{
    even(depth, bottom);
    KEEP();
}

COUNTED static void odd(long depth, void (*bottom)(void))
{
    (depth == 500001 ? midway : even)(depth - 1, bottom);
    KEEP();
}

COUNTED static void at_bottom(void)
{
    for (int i = 0; i < 100000; i++)
        allocates();
    burn_ms(200);
}

COUNTED static void *deep(void *unused)
{
    even(1000000, at_bottom);
    for (int i = 0; i < 20; i++) {
        even(100000 + 2000 * i, allocates);
        shared();
    }
    return unused;
}

/* Unlike its caller, it never runs with a sound stack. */
COUNTED static void beyond_damage(void)
{
    burn_ms(100);
}

COUNTED static void smashed(void)
{
    /* On both machines a frame record is the saved frame pointer, then the return address. */
    volatile uintptr_t *record = __builtin_frame_address(0);
    const uintptr_t return_address = record[1];
    record[1] = 0x4141414141;
    beyond_damage();
    record[1] = return_address;
}

#ifdef __GLIBC__
CALLS(fibre, at_bottom)

COUNTED static void resume(void)
{
    static char stack[1 << 18];
    ucontext_t back, context;
    EXPECT(getcontext(&context) == 0);
    context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    context.uc_link = &back;
    makecontext(&context, fibre, 0);
    EXPECT(swapcontext(&back, &context) == 0);
}
#else
#define resume() exit(CANNOT_RUN_HERE)
#endif

int main(int argc, char **argv)
{
    EXPECT(argc == 2);
    if (!strcmp(argv[1], "callbacks"))
        callbacks();
    if (!strcmp(argv[1], "alternate"))
        alternate();
    if (!strcmp(argv[1], "fibre"))
        resume();
    if (!strcmp(argv[1], "smashed")) {
        smashed();
        burn_ms(100);
    }
    if (!strcmp(argv[1], "deep")) {
        pthread_t thread;
        pthread_attr_t large;
        EXPECT(!pthread_attr_init(&large) && !pthread_attr_setstacksize(&large, 256 << 20));
        EXPECT(pthread_create(&thread, &large, deep, NULL) == 0 && pthread_join(thread, NULL) == 0);
    }
}
