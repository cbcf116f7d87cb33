/* Every way of passing an argument must survive the hooks: on a new thread, on a new arc and on a
 * known one. Running with `errno` set also shows that they keep it. */
#include "support/threading.h"

#include <stdarg.h>

#define EIGHT(type) type a, type b, type c, type d, type e, type f, type g, type h
#define WEIGHTED (a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h)

enum { WEIGHTED_ONE_TO_EIGHT = 204 };

struct large {
    long words[8];
};

COUNTED static long integers(EIGHT(long))
{
    return WEIGHTED;
}

COUNTED static double doubles(EIGHT(double))
{
    return WEIGHTED;
}

COUNTED static long double long_doubles(EIGHT(long double))
{
    return WEIGHTED;
}

COUNTED static double variadic(int count, ...)
{
    va_list arguments;
    va_start(arguments, count);
    double sum = 0;
    for (int i = 1; i <= count; i++)
        sum += i * va_arg(arguments, double);
    va_end(arguments);
    return sum;
}

COUNTED static struct large in_memory(long last)
{
    return (struct large){.words[7] = last};
}

/* Keeps the compiler from making one call serve for all rounds. */
static volatile int one = 1;

UNCOUNTED static void *check_scalars(void *unused)
{
    for (int round = 0; round < 3; round++) {
        errno = EDOM;
        EXPECT(doubles(one, 2, 3, 4, 5, 6, 7, 8) == WEIGHTED_ONE_TO_EIGHT);
        EXPECT(integers(one, 2, 3, 4, 5, 6, 7, 8) == WEIGHTED_ONE_TO_EIGHT);
        EXPECT(long_doubles(one, 2, 3, 4, 5, 6, 7, 8) == WEIGHTED_ONE_TO_EIGHT);
        EXPECT(variadic(8, 1., 2., 3., 4., 5., 6., 7., 8.) == WEIGHTED_ONE_TO_EIGHT);
        EXPECT(in_memory(round).words[7] == round);
        EXPECT(errno == EDOM);
    }
    return unused;
}

#ifndef VECTOR_BYTES
#define VECTOR_BYTES 16
#endif

typedef int vector __attribute__((vector_size(VECTOR_BYTES)));

COUNTED static vector vectors(EIGHT(vector))
{
    return WEIGHTED;
}

UNCOUNTED static void *check_vectors(void *unused)
{
    enum { LANES = sizeof(vector) / sizeof(int) };
    vector v = {0};
    for (int lane = 0; lane < LANES; lane++)
        v[lane] = lane + 1;
    for (int round = 0; round < 3; round++) {
        vector sum = vectors(one * v, 2 * v, 3 * v, 4 * v, 5 * v, 6 * v, 7 * v, 8 * v);
        for (int lane = 0; lane < LANES; lane++)
            EXPECT(sum[lane] == WEIGHTED_ONE_TO_EIGHT * (lane + 1));
    }
    return unused;
}

/* gcc hands a nested function its parent's frame in one more register. */
UNCOUNTED static void *check_static_chain(void *argument)
{
#ifndef __clang__
    volatile long captured = 42;
    COUNTED long nested(void)
    {
        return captured;
    }
    for (int round = 0; round < 3; round++)
        EXPECT(nested() == 42);
#endif
    return argument;
}

UNCOUNTED int main(void)
{
    thread_body *const checks[] = {check_vectors, check_scalars, check_static_chain};
    for (size_t i = 0; i < sizeof checks / sizeof *checks; i++) {
        checks[i](NULL);
        run_threads(1, checks[i]);
    }
    return 0;
}
