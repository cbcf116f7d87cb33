/* timed_calls requests|shapes: calls whose lengths are known, in elapsed time. */
#include "support/process.h"
#include "support/threading.h"

#include <setjmp.h>

HELPER void wait_us(int64_t microseconds)
{
    for (const int64_t end = clock_us(CLOCK_MONOTONIC) + microseconds;
         clock_us(CLOCK_MONOTONIC) < end;) {
    }
}

COUNTED static void request(bool is_slow)
{
    if (is_slow)
        sleep_ms(40);
    else
        wait_us(1000);
}

COUNTED static void serve_usual(void)
{
    request(false);
    KEEP();
}

COUNTED static void serve_rare(void)
{
    request(true);
    KEEP();
}

COUNTED static int timed_recursion(int depth)
{
    const int inner = depth ? timed_recursion(depth - 1) + timed_recursion(depth - 1) : 1;
    KEEP();
    return inner;
}

static jmp_buf escape;

COUNTED static void timed_jumper(bool jumps)
{
    if (jumps)
        longjmp(escape, 1);
    KEEP();
}

COUNTED static void from_deeper(bool jumps)
{
    volatile char room[256];
    room[0] = 0;
    timed_jumper(jumps);
    room[1] = room[0];
}

COUNTED static void naps(void)
{
    sleep_ms(5);
}

/* An optimiser makes this call a jump. */
COUNTED static void timed_tail_caller(void)
{
    naps();
}

COUNTED static double timed_arithmetic(double a, long b, long c, long d, long e, long f, long g,
                                       long h)
{
    return a * (double)(b + c + d + e + f + g + h);
}

static inline __attribute__((always_inline)) void timed_inline(void)
{
    naps();
    KEEP();
}

COUNTED static void *worker(void *unused)
{
    for (int i = 0; i < 1000; i++)
        EXPECT(timed_arithmetic(0.5, 1, 2, 3, 4, 5, 6, i) == 0.5 * (21 + i));
    return unused;
}

COUNTED static void shapes(void)
{
    for (int i = 0; i < 7; i++)
        EXPECT(timed_recursion(5) == 32);
    /* Every third jumps out, and the next then comes from deeper in the stack, or from less deep.
     */
    for (volatile int i = 0; i < 30; i++)
        if (!setjmp(escape))
            (i % 2 ? from_deeper : timed_jumper)(i % 3 == 0);
    for (int i = 0; i < 3; i++) {
        timed_tail_caller();
        timed_inline();
    }
    run_threads(3, worker);
    const pid_t child = fork();
    if (child == 0) {
        worker(NULL);
        _exit(0);
    }
    expect_exit(child, 0);
}

COUNTED static void brief(void)
{
    KEEP();
}

int main(int argc, char **argv)
{
    if (has_argument(argc, argv, "shapes"))
        shapes();
    for (int i = has_argument(argc, argv, "brief") ? 1000000 : 0; i > 0; i--)
        brief();
    for (int i = 1; has_argument(argc, argv, "requests") && i <= 500; i++)
        (i % 50 ? serve_usual : serve_rare)();
    return 0;
}
