/* Each round has 53 page faults, which is their default period, nearly half in each function. */
#include "support/program.h"

#include <sys/mman.h>

HELPER void touch(volatile char *pages, long from, long to)
{
    for (long page = from; page < to; page++)
        pages[page * sysconf(_SC_PAGESIZE)] = 1;
}

COUNTED static void first(char *pages)
{
    touch(pages, 0, 26);
}

COUNTED static void second(char *pages)
{
    touch(pages, 26, 53);
}

int main(void)
{
    const size_t size = 53 * (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (struct cpu_deadline end = cpu_deadline_in(400); !has_passed(&end);) {
        first(pages);
        second(pages);
        EXPECT(madvise(pages, size, MADV_DONTNEED) == 0);
    }
    return 0;
}
