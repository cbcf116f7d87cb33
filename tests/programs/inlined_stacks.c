/* Allocates from two levels of inlined functions, and through a real call that they make. */
#include <stdlib.h>

#define INLINED static inline __attribute__((always_inline))

static void *volatile block;

__attribute__((noinline)) static void real(void)
{
    block = malloc(1000);
    free(block);
}

INLINED void inner(void)
{
    block = malloc(20);
    free(block);
    real(); /* The call of real. */
}

INLINED void outer(void)
{
    inner(); /* The call of inner. */
    block = malloc(300);
    free(block);
}

__attribute__((noinline)) static void host(void)
{
    outer();
    real();
    block = NULL;
}

int main(void)
{
    host();
    return 0;
}
