/* stepped ACTION: runs the same calls again and again under the trap flag, and each time has a
 * signal handler `call`, `jump` or `fork` one instruction later. Prints how often it did. */
#include "support/process.h"

#include <setjmp.h>
#include <signal.h>
#include <ucontext.h>

/* In stepped_handler.c, so that it can have the other kind of hooks. */
void interrupter(int number, siginfo_t *info, void *context);
extern void (*volatile on_interruption)(void);

enum { TRAP_FLAG = 0x100, WARM_ROUNDS = 5, LAST_CALLS = 1000000 };

static sigjmp_buf landing;
static volatile long steps_left, actions;
static volatile bool acted, is_child;
static const char *action;

LEAF(leaf)
LEAF(last)

static void pong(int depth);

COUNTED static void ping(int depth) /* NOLINT(misc-no-recursion) */
{
    if (depth)
        pong(depth);
    KEEP();
}

COUNTED static void pong(int depth) /* NOLINT(misc-no-recursion) */
{
    ping(depth - 1);
    KEEP();
}

COUNTED static void work(void)
{
    leaf();
    ping(2);
    leaf();
    KEEP();
}

#ifdef __x86_64__
/* SIGUSR1 is delivered as this returns, at the very instruction that was stepped to. */
UNCOUNTED static void on_step(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info;
    if (steps_left-- > 0)
        return;
    ((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] &= ~TRAP_FLAG;
    raise(SIGUSR1);
}

#define CHANGE_FLAGS(instruction)                                                                  \
    __asm__ volatile("lea -128(%%rsp), %%rsp; pushf;" instruction "; popf; lea 128(%%rsp), %%rsp"  \
                     :                                                                             \
                     : "i"(TRAP_FLAG), "i"(~TRAP_FLAG)                                             \
                     : "cc", "memory")
#else
UNCOUNTED static void on_step(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info, (void)context;
}

#define CHANGE_FLAGS(instruction) exit(CANNOT_RUN_HERE)
#endif

UNCOUNTED static void act(void)
{
    acted = true;
    actions++;
    if (strcmp(action, "jump") == 0)
        siglongjmp(landing, 1);
    if (strcmp(action, "fork") != 0)
        return;
    const pid_t child = fork();
    is_child = child == 0;
    if (child)
        expect_exit(child, 0);
}

COUNTED static void attempt(bool stepping)
{
    if (sigsetjmp(landing, 1) == 0) {
        if (stepping)
            CHANGE_FLAGS("orq %0, (%%rsp)");
        work();
        CHANGE_FLAGS("andq %1, (%%rsp)");
    }
}

int main(int argc, char **argv)
{
    EXPECT(argc == 2);
    action = argv[1];
    on_interruption = act;
    struct sigaction handling = {.sa_sigaction = interrupter, .sa_flags = SA_SIGINFO};
    EXPECT(sigaction(SIGUSR1, &handling, NULL) == 0);
    handling.sa_sigaction = on_step;
    sigfillset(&handling.sa_mask);
    EXPECT(sigaction(SIGTRAP, &handling, NULL) == 0);

    long attempts = 0;
    /* Hooks in C take thousands of instructions, so later ones are taken in growing strides. */
    for (long step = 0; step == 0 || (acted && !is_child); step += 1 + step / 1000 * 37) {
        acted = false;
        for (int round = 0; round <= WARM_ROUNDS; round++, attempts++) {
            steps_left = step;
            attempt(round == WARM_ROUNDS);
        }
    }
    /* A call that was left open would count all of these. */
    call_times(last, is_child ? 10 : LAST_CALLS);
    if (!is_child)
        printf("%ld %ld\n", attempts, actions);
    return 0;
}
