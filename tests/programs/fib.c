/* Prints fib(N), by default fib(20): 21,891 calls. */
#include "support/program.h"

COUNTED static long fib(long n)
{
    long result = n < 2 ? n : fib(n - 1) + fib(n - 2);
    __asm__ volatile("" : "+r"(result));
    return result;
}

int main(int argc, char **argv)
{
    printf("%ld\n", fib(number_argument(argc, argv, 1, 20)));
    return 0;
}
