/* Makes a few calls, uses up what the argument names, and then makes many new arcs. */
#include "support/many_functions.h"
#include "support/process.h"

#include <fcntl.h>
#include <sys/resource.h>

LEAF(early)

HELPER void fill_disk(void)
{
    static const char block[4096];
    int file = open("filler", O_WRONLY | O_CREAT, 0644);
    /* Bounded, in case this is not the small disk that it should be. */
    for (int i = 0; i < 4096 && write(file, block, sizeof block) > 0; i++)
        continue;
    EXPECT(errno == ENOSPC);
}

HELPER void use_up_address_space(void)
{
    rlim_t size = (rlim_t)(memory_kb(MEMORY_MAPPED) + 64) * 1024;
    EXPECT(setrlimit(RLIMIT_AS, &(struct rlimit){size, size}) == 0);
}

int main(int argc, char **argv)
{
    for (int half = 0; half < 2; half++) {
        call_times(early, 500);
        if (half == 1)
            break;
        if (has_argument(argc, argv, "disk"))
            fill_disk();
        if (has_argument(argc, argv, "memory"))
            use_up_address_space();
        call_every_pair();
        burn_ms(20);
    }
    puts("done");
    return 0;
}
