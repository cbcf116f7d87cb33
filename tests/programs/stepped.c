/* stepped ACTION [DEPTH]: runs the same calls again and again under the trap flag, and each time
 * has a signal handler `call`, `jump` or `fork` one instruction later. Prints how often it did. */
#include "support/process.h"
#include "support/stepping.h"

#include <setjmp.h>

/* In stepped_handler.c, so that it can have the other kind of hooks. */
void interrupter(int number, siginfo_t *info, void *context);
extern void (*volatile on_interruption)(void);

enum { WARM_ROUNDS = 3, LAST_CALLS = 1000000 };

static sigjmp_buf landing;
static volatile long attempts, actions;
static volatile bool acted, is_child;
static const char *action;

/* The frame is gone before a tail call of the exit hook, and a handler's takes its place. */
COUNTED static void leaf(void)
{
    char frame[16384];
    __asm__ volatile("" : : "r"(frame) : "memory");
}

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
            START_STEPPING();
        work();
        STOP_STEPPING();
    }
}

COUNTED static void try_every_step(long depth) /* NOLINT(misc-no-recursion) */
{
    if (depth > 0) {
        try_every_step(depth - 1);
        KEEP();
        return;
    }
    /* Hooks in C take thousands of instructions, so later ones are taken in growing strides. */
    for (long step = 0; step == 0 || (acted && !is_child); step += 1 + step / 700 * 37) {
        acted = false;
        for (int round = 0; round <= WARM_ROUNDS; round++, attempts++) {
            steps_left = step;
            attempt(round == WARM_ROUNDS);
        }
    }
}

int main(int argc, char **argv)
{
    EXPECT(argc >= 2);
    action = argv[1];
    on_interruption = act;
    const struct sigaction handling = {.sa_sigaction = interrupter, .sa_flags = SA_SIGINFO};
    EXPECT(sigaction(SIGUSR1, &handling, NULL) == 0);
    prepare_stepping();
    try_every_step(number_argument(argc, argv, 2, 0));
    /* A call that was left open would count all of these. */
    call_times(last, is_child ? 10 : LAST_CALLS);
    if (!is_child)
        printf("%ld %ld\n", attempts, actions);
    return 0;
}
