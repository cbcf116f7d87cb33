/* Functions with every shape of frame, for unwind_stepped.c. */
#include "support/program.h"

#include <alloca.h>
#include <stdarg.h>

long run_shapes(long n);

static volatile long sink;

COUNTED static long leaf(long n)
{
    return n * 3 + 1;
}

COUNTED static long saves_registers(long a, long b, long c)
{
    const long d = leaf(a), e = leaf(b), f = leaf(c), g = leaf(d + e);
    return a * b + c * d + e * f + g + leaf(f);
}

COUNTED static long has_large_frame(long n)
{
    volatile char buffer[70000];
    buffer[n] = 1;
    return leaf(buffer[n]) + 1;
}

COUNTED static long uses_alloca(long n)
{
    volatile char *buffer = alloca((size_t)n * 40);
    buffer[0] = 1;
    return saves_registers(buffer[0], n, 2) + n;
}

COUNTED static long takes_stack_arguments(long a, long b, long c, long d, long e, long f, long g,
                                          long h, long i, long j)
{
    return leaf(a + b + c + d + e + f + g + h + i) + j;
}

COUNTED static long is_variadic(int count, ...)
{
    va_list arguments;
    va_start(arguments, count);
    long sum = 0;
    while (count-- > 0)
        sum += leaf(va_arg(arguments, long));
    va_end(arguments);
    return sum;
}

COUNTED static long is_realigned(long n)
{
    _Alignas(256) volatile long aligned[4] = {n};
    return leaf(aligned[0]) + n;
}

/* gcc finds such a frame by a DWARF expression, and no compiler lets it be found without a table.
 */
#ifndef WITHOUT_TABLES
COUNTED static long is_realigned_and_grows(long n)
{
    _Alignas(64) volatile long aligned[4] = {n};
    volatile char *buffer = alloca((size_t)n * 24);
    buffer[0] = 1;
    return takes_stack_arguments(aligned[0], buffer[0], 3, 4, 5, 6, 7, 8, 9, n) + n;
}
#else
#define is_realigned_and_grows leaf
#endif

COUNTED static long leaves_early(long n)
{
    return n < 2 ? n : leaves_early(n - 1) * leaves_early(n - 2) + 1;
}

COUNTED static long calls_last(long n)
{
    sink = leaf(n);
    return saves_registers(n, 1, 2);
}

COUNTED __attribute__((cold)) static void complain(long n)
{
    sink = n;
}

COUNTED static long has_cold_part(long n)
{
    const long first = leaf(n);
    if (__builtin_expect(n > 0, 0)) {
        complain(first);
        complain(n);
    }
    return first + leaf(first);
}

long run_shapes(long n)
{
    return has_large_frame(n) + uses_alloca(n) + is_variadic(3, n, n, n) + is_realigned(n) +
           takes_stack_arguments(n, 2, 3, 4, 5, 6, 7, 8, 9, n) + is_realigned_and_grows(n) +
           leaves_early(n) + calls_last(n) + has_cold_part(n);
}
