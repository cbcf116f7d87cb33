#include "sources/patch/running_code.h"

#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include "base/system.h"

static size_t page_size;

struct address_range pages_around(uintptr_t address, size_t size)
{
    if (!page_size)
        page_size = getauxval(AT_PAGESZ);
    return (struct address_range){address & ~(page_size - 1), round_up(address + size, page_size)};
}

uint8_t *running_code_copy(struct address_range pages)
{
    /* Not pages_map, which would go on taking the address for the runtime's. */
    const long mapped = sys(SYS_mmap, 0, pages.end - pages.start, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1);
    volatile uint64_t *copy = mapped < 0 ? NULL : (uint64_t *)mapped;
    for (size_t i = 0; copy && i < (pages.end - pages.start) / sizeof *copy; i++)
        copy[i] = ((const uint64_t *)pages.start)[i];
    return (uint8_t *)copy;
}

int running_code_replace(struct address_range pages, uint8_t *copy)
{
    const size_t size = pages.end - pages.start;
    long result = sys(SYS_mprotect, copy, size, PROT_READ | PROT_EXEC);
    if (result == 0)
        result = sys(SYS_mremap, copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, pages.start);
    if (result < 0)
        sys(SYS_munmap, copy, size);
    return result < 0 ? (int)result : 0;
}

bool running_code_write(uintptr_t address, const void *bytes, size_t size)
{
    const struct address_range pages = pages_around(address, size);
    uint8_t *copy = running_code_copy(pages);
    if (!copy)
        return false;
    memcpy(copy + (address - pages.start), bytes, size);
    return running_code_replace(pages, copy) == 0;
}
