/* allocates_as_told SIZE [CALLS]: `work` allocates SIZE bytes, 2,000 times or CALLS. */
#include "support/program.h"

COUNTED static void allocate(size_t size)
{
    void *volatile block = malloc(size);
    free(block);
    KEEP();
}

COUNTED static void work(size_t size)
{
    allocate(size);
    KEEP();
}

COUNTED static void steady(void)
{
    allocate(50);
    KEEP();
}

int main(int argc, char **argv)
{
    for (long i = number_argument(argc, argv, 2, 2000); i > 0; i--)
        work((size_t)number_argument(argc, argv, 1, 1000));
    steady();
    return 0;
}
