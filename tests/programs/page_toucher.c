/* A library that touches fresh pages. */
#include "support/program.h"

#include <sys/mman.h>

void touch_pages(size_t pages);

COUNTED void touch_pages(size_t pages)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), batch = 1000;
    for (size_t done = 0; done < pages; done += batch) {
        volatile char *memory =
            mmap(NULL, batch * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        EXPECT(memory != MAP_FAILED);
        madvise((void *)memory, batch * page, MADV_NOHUGEPAGE);
        for (size_t i = 0; i < batch; i++)
            memory[i * page] = 1;
        EXPECT(munmap((void *)memory, batch * page) == 0);
    }
}
