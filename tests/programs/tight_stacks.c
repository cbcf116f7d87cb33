/* Works on stacks with no room to spare, and checks the bytes below them. */
#include "support/process.h"

#include <signal.h>
#include <sys/auxv.h>
#include <ucontext.h>

enum { MARGIN = 16384, LARGEST = 65536, PAINT = 0x55 };

static _Alignas(64) unsigned char memory[MARGIN + LARGEST];
static volatile sig_atomic_t handled;
static int64_t rounds;

/* No call of libc, whose lazy binding takes kilobytes. */
HELPER void work(void)
{
    for (int64_t i = 0; i < rounds; i++)
        spin(1000);
}

HELPER stack_t painted_stack(size_t size)
{
    memset(memory, PAINT, sizeof memory);
    return (stack_t){.ss_sp = memory + MARGIN, .ss_size = size};
}

HELPER void expect_margin_whole(void)
{
    for (size_t i = 0; i < MARGIN; i++)
        EXPECT(memory[i] == PAINT);
}

UNCOUNTED static void handler(int number)
{
    work();
    handled = number;
}

/* `least` has room for the kernel's frame, and so for one small handler. */
COUNTED static void with_signal_stack(size_t size, size_t least)
{
    const stack_t stack = painted_stack(size);
    stack_t seen;
    if (sigaltstack(&stack, NULL) != 0) {
        EXPECT(errno == ENOMEM);
        return;
    }
    work();
    handled = 0;
    EXPECT(size < least || (raise(SIGUSR1) == 0 && handled == SIGUSR1));
    expect_margin_whole();
    EXPECT(sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, &seen) == 0);
    EXPECT(seen.ss_sp == stack.ss_sp && seen.ss_size == size && seen.ss_flags == 0);
}

#ifdef __GLIBC__
UNCOUNTED static void nearly_full(void)
{
    for (int i = 0; i < 4; i++)
        work();
}

COUNTED static void on_full_stack(void)
{
    ucontext_t inside, outside;
    EXPECT(getcontext(&inside) == 0);
    inside.uc_stack = painted_stack(256);
    inside.uc_link = &outside;
    makecontext(&inside, nearly_full, 0);
    EXPECT(swapcontext(&outside, &inside) == 0);
    expect_margin_whole();
}
#endif

int main(void)
{
    for (struct cpu_deadline end = cpu_deadline_in(12); !has_passed(&end); rounds += 20)
        spin(20000);
    stack_t seen;
    EXPECT(sigaltstack(NULL, &seen) == 0 && seen.ss_flags == SS_DISABLE);
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_ONSTACK};
    EXPECT(sigaction(SIGUSR1, &action, NULL) == 0);
    const size_t frame = getauxval(51) ? getauxval(51) : 6144, least = frame + 256;
    const size_t sizes[] = {LARGEST,     2048,         frame,          least,
                            frame + 512, frame + 1024, 2 * frame - 512};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        with_signal_stack(sizes[i], least);
    EXPECT(sigaction(SIGUSR1, NULL, &action) == 0 && !sigismember(&action.sa_mask, SIGPROF));
#ifdef __GLIBC__
    on_full_stack();
#endif
    return 0;
}
