/* `wrapper` and `by_pointer` end in tail calls, so neither is on the stack while `work`
 * allocates. */
#include <stdlib.h>

static void *volatile block;

__attribute__((noinline)) static void work(size_t size)
{
    block = malloc(size);
    free(block);
    block = NULL;
}

__attribute__((noinline)) static void wrapper(size_t size)
{
    block = NULL;
    work(size + 1);
}

__attribute__((noinline)) static void by_pointer(size_t size)
{
    block = NULL;
    work(size + 2);
}

static void (*volatile pointer)(size_t) = by_pointer;

int main(int argc, char **argv)
{
    (void)argv;
    for (int i = 0; i < 10; i++)
        wrapper((size_t)argc * 99);
    work((size_t)argc * 7);
    pointer((size_t)argc * 28);
    return 0;
}
