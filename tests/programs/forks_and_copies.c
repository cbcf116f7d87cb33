/* Forks, and has libc allocate six bytes in each process. */
#include "support/process.h"

int main(void)
{
    const pid_t child = fork();
    char *volatile copy = strdup("hello");
    free(copy);
    if (child)
        expect_exit(child, 0);
    return 0;
}
