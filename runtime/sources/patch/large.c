#include "sources/patch/large.h"

#include <sys/mman.h>

#include "base/system.h"

enum { HUGE_PAGE = 2 << 20 };

void pages_populate(struct address_range pages)
{
    enum { POPULATE_WRITE = 23 };
    sys(SYS_madvise, pages.start, pages.end - pages.start, POPULATE_WRITE);
}

void *large_take(struct arena *arena, size_t size)
{
    const bool is_huge = size >= HUGE_PAGE;
    uint8_t *memory = arena_take(arena, size + (is_huge ? HUGE_PAGE : 0));
    if (!memory)
        return NULL;
    if (is_huge)
        memory += -(uintptr_t)memory % HUGE_PAGE;
    const uintptr_t start = round_up((uintptr_t)memory, LARGEST_PAGE),
                    end = ((uintptr_t)memory + size) / LARGEST_PAGE * LARGEST_PAGE;
    if (is_huge)
        sys(SYS_madvise, start, end - start, MADV_HUGEPAGE);
    if (start < end)
        pages_populate((struct address_range){start, end});
    return memory;
}
