/* program.h: for the programs that tests profile, in C or C++. Nothing here has hooks. */
#pragma once
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* A function that stays one real function, so that every kind of hook counts it alike. */
#ifdef __clang__
#define COUNTED __attribute__((noinline, used))
#else
#define COUNTED __attribute__((noipa))
#endif

#define UNCOUNTED __attribute__((no_instrument_function))

/* Part of its caller at every level of optimisation. */
#define HELPER static inline __attribute__((always_inline, no_instrument_function))

/* A side effect: keeps a call from being dropped, merged with another or made a jump. */
#define KEEP() __asm__ volatile("" ::: "memory")

/* The program's check of its own behaviour. */
#define EXPECT(condition) ((condition) ? (void)0 : expectation_failed(__LINE__, #condition))

/* The status of a program that the machine does not let do its job. */
enum { CANNOT_RUN_HERE = 77 };

HELPER __attribute__((noreturn)) void expectation_failed(int line, const char *condition)
{
    fprintf(stderr, "line %d: expected %s (errno is %d)\n", line, condition, errno);
    _exit(99);
}

HELPER int64_t clock_us(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

HELPER void spin(int rounds)
{
    uint64_t state = 1;
    for (int i = 0; i < rounds; i++) {
        state = state * 6364136223846793005U + 1;
        __asm__ volatile("" : "+r"(state));
    }
}

/* A point on the thread's CPU clock, which is read seldom: each reading lets a busy kernel switch
 * threads between two ticks, and a thread that is never running at a tick gets no samples. */
struct cpu_deadline {
    int64_t cpu_us;
    int64_t soonest_us; /* On the monotonic clock. */
};

HELPER struct cpu_deadline cpu_deadline_in(int64_t milliseconds)
{
    struct cpu_deadline deadline = {clock_us(CLOCK_THREAD_CPUTIME_ID) + milliseconds * 1000, 0};
    return deadline;
}

HELPER bool has_passed(struct cpu_deadline *deadline)
{
    if (clock_us(CLOCK_MONOTONIC) < deadline->soonest_us)
        return false;
    const int64_t left = deadline->cpu_us - clock_us(CLOCK_THREAD_CPUTIME_ID);
    deadline->soonest_us = clock_us(CLOCK_MONOTONIC) + left;
    return left <= 0;
}

/* Spends this much of the thread's CPU time, nearly all of it in the caller's own code. */
HELPER void burn_ms(int64_t milliseconds)
{
    for (struct cpu_deadline end = cpu_deadline_in(milliseconds); !has_passed(&end);)
        spin(50000);
}

/* Fails if the sleep is interrupted. */
HELPER void sleep_ms(long milliseconds)
{
    struct timespec length = {milliseconds / 1000, milliseconds % 1000 * 1000000};
    EXPECT(nanosleep(&length, NULL) == 0);
}

HELPER long number_argument(int argc, char **argv, int index, long otherwise)
{
    return index < argc ? strtol(argv[index], NULL, 10) : otherwise;
}

/* From 0 to `bound` - 1, the same on every machine. */
HELPER int random_below(uint64_t *state, int bound)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (int)((*state >> 33) % (uint64_t)bound);
}

/* Defines a function that is counted and does nothing. */
#define LEAF(name)                                                                                 \
    COUNTED static void name(void)                                                                 \
    {                                                                                              \
        KEEP();                                                                                    \
    }

HELPER void call_times(void (*function)(void), long times)
{
    for (long i = 0; i < times; i++) {
        function();
        KEEP();
    }
}
