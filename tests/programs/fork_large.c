/* Forks while holding 4 GB, which takes longer than the time between samples. */
#include "support/process.h"

#include <sys/mman.h>

LEAF(in_child)

int main(void)
{
    const size_t size = (size_t)4 << 30;
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(memory != MAP_FAILED);
    madvise(memory, size, MADV_NOHUGEPAGE);
    for (size_t offset = 0; offset < size; offset += 4096)
        memory[offset] = 1;
    for (int i = 0; i < 3; i++) {
        if (fork() == 0) {
            in_child();
            exit(memory[size - 4096]);
        }
        expect_exit(-1, 1);
    }
    return 0;
}
