/* As in glibc, a function is exported under another name than the one that its debug information
 * has, and is inlined in itself. */
#include <stdlib.h>

static void *volatile block;
void descend(int depth);

static inline void internal_descend(int depth)
{
    block = malloc(10);
    free(block);
    if (depth)
        internal_descend(depth - 1);
    block = NULL;
}

void descend(int depth) __attribute__((alias("internal_descend")));
static void (*volatile start)(int) = descend;

int main(void)
{
    start(19);
    return 0;
}
