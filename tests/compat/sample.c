/* The program behind the stored profiles: it leaves some of every kind of record. */
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static inline __attribute__((always_inline)) long twice(long value)
{
    for (int i = 0; i < 2000; i++)
        __asm__ volatile("" : "+r"(value));
    return 2 * value;
}

__attribute__((noinline)) static long fib(long n)
{
    return n < 2 ? twice(n) : fib(n - 1) + fib(n - 2);
}

static void *worker(void *result)
{
    *(long *)result = fib(25);
    return NULL;
}

int main(void)
{
    long *result = malloc(1000);
    pthread_t thread;
    if (!result || pthread_create(&thread, NULL, worker, result) || pthread_join(thread, NULL))
        return 1;
    return *result == 150050 && getpid() ? 0 : 1;
}
