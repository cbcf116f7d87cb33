#include "base/pages.h"

#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

/* Each word is a mapping's first page and its number of pages, or 0: one store changes it, so there
 * is no lock. Mappings beyond these are treated as the program's. */
enum { MAX_MAPPINGS = 4096, LENGTH_BITS = 28 };
static uint64_t mappings[MAX_MAPPINGS];
static size_t mappings_used;

static bool new_mappings_are_locked;
static struct address_range set_aside;

static uint64_t packed(struct address_range pages)
{
    return pages.start < pages.end ? pages.start / SMALLEST_PAGE << LENGTH_BITS |
                                         (pages.end - pages.start) / SMALLEST_PAGE
                                   : 0;
}

static struct address_range unpacked(uint64_t word)
{
    const uintptr_t start = (word >> LENGTH_BITS) * SMALLEST_PAGE;
    return (struct address_range){start, start + word % (1 << LENGTH_BITS) * SMALLEST_PAGE};
}

void pages_remember(struct address_range pages)
{
    pages.end = round_up(pages.end, getauxval(AT_PAGESZ));
    for (size_t i = 0; i < MAX_MAPPINGS; i++) {
        uint64_t free = 0;
        if (load_relaxed(&mappings[i]) ||
            !__atomic_compare_exchange_n(&mappings[i], &free, packed(pages), false,
                                         __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            continue;
        for (size_t used = load_relaxed(&mappings_used); used <= i;)
            __atomic_compare_exchange_n(&mappings_used, &used, i + 1, false, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED);
        return;
    }
}

static void forget(struct address_range gone)
{
    gone.end = round_up(gone.end, getauxval(AT_PAGESZ));
    for (size_t i = 0; i < load_relaxed(&mappings_used); i++) {
        const struct address_range known = unpacked(load_relaxed(&mappings[i]));
        if (known.start >= gone.end || gone.start >= known.end)
            continue;
        store_relaxed(&mappings[i], packed((struct address_range){known.start, gone.start}));
        if (gone.end < known.end)
            pages_remember((struct address_range){gone.end, known.end});
    }
}

/* Only one page is ever locked, since mremap grows a mapping as it is. */
static long map_unlocked(size_t size, int flags, int file, uint64_t offset)
{
    const size_t page = getauxval(AT_PAGESZ);
    const long seed = sys(SYS_mmap, 0, page, PROT_READ | PROT_WRITE, flags, file, offset);
    if (seed < 0)
        return seed;
    sys(SYS_munlock, seed, page);
    const long pages = sys(SYS_mremap, seed, page, size, MREMAP_MAYMOVE);
    if (pages >= 0)
        return pages;
    sys(SYS_munmap, seed, page);
    return sys(SYS_mmap, 0, size, PROT_READ | PROT_WRITE, flags, file, offset);
}

static long map(size_t size, int flags, int file, uint64_t offset)
{
    long pages = -EAGAIN;
    if (!load_relaxed(&new_mappings_are_locked)) {
        pages = sys(SYS_mmap, 0, size, PROT_READ | PROT_WRITE, flags, file, offset);
        /* The call of mlockall may have gone unseen. Locked pages cannot be discarded. */
        if (pages >= 0 && sys(SYS_madvise, pages, size, MADV_DONTNEED) == -EINVAL) {
            pages_expect_locking();
            sys(SYS_munlock, pages, size);
        }
    }
    if (pages == -EAGAIN)
        pages = map_unlocked(size, flags, file, offset);
    if (pages >= 0)
        pages_remember((struct address_range){(uintptr_t)pages, (uintptr_t)pages + size});
    return pages;
}

long pages_map_file(int file, uint64_t offset, size_t size)
{
    return map(size, MAP_SHARED, file, offset);
}

static void *take_set_aside(size_t size)
{
    size = round_up(size, getauxval(AT_PAGESZ));
    const uintptr_t start = __atomic_fetch_add(&set_aside.start, size, __ATOMIC_RELAXED);
    return start + size <= set_aside.end ? (void *)start : NULL;
}

void *pages_map(size_t size)
{
    const long pages = map(size, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages >= 0 ? (void *)pages : pages == -EFILTERED ? take_set_aside(size) : NULL;
}

void pages_set_aside(size_t size)
{
    const long pages = set_aside.end ? -EEXIST : map(size, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages >= 0)
        set_aside = (struct address_range){(uintptr_t)pages, (uintptr_t)pages + size};
}

void pages_unmap(void *pages, size_t size)
{
    forget((struct address_range){(uintptr_t)pages, (uintptr_t)pages + size});
    sys(SYS_munmap, pages, size);
}

void pages_advise(struct address_range range, int advice)
{
    /* Not getauxval: the patcher comes here while libc's code is not executable. */
    const uintptr_t start = round_up(range.start, WHOLE_PAGE),
                    end = range.end / WHOLE_PAGE * WHOLE_PAGE;
    if (start < end)
        sys(SYS_madvise, start, end - start, advice);
}

void pages_populate(struct address_range range)
{
    enum { POPULATE_WRITE = 23 };
    pages_advise(range, POPULATE_WRITE);
}

void *pages_map_for_cache(size_t size)
{
    const long pages = map(size, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages < 0)
        return NULL;
    pages_populate((struct address_range){(uintptr_t)pages, (uintptr_t)pages + size});
    return (void *)pages;
}

void pages_make_private(void *pages, size_t size, bool keep_contents)
{
    const long cover = sys(SYS_mmap, keep_contents ? NULL : pages, size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | (keep_contents ? 0 : MAP_FIXED), -1);
    if (cover < 0 || !keep_contents)
        return;
    memcpy((void *)cover, pages, size);
    sys(SYS_mremap, cover, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, pages);
}

/* The linker's names for the ends of the image, and gather.ld's. */
#pragma GCC visibility push(hidden)
extern const char __ehdr_start[], _end[], cprof_zeros_start[], cprof_zeros_end[];
#pragma GCC visibility pop

/* The whole library; or of an archive, the pages with its large tables. */
static struct address_range own_image(void)
{
    const uintptr_t page = getauxval(AT_PAGESZ);
#if RUNTIME_IS_SHARED
    return (struct address_range){(uintptr_t)__ehdr_start, round_up((uintptr_t)_end, page)};
#else
    return (struct address_range){round_up((uintptr_t)cprof_zeros_start, page),
                                  (uintptr_t)cprof_zeros_end / page * page};
#endif
}

struct address_range pages_next_own(uintptr_t address)
{
    struct address_range next = own_image();
    if (next.end <= address)
        next = (struct address_range){UINTPTR_MAX, UINTPTR_MAX};
    for (size_t i = 0; i < load_relaxed(&mappings_used); i++) {
        const struct address_range known = unpacked(load_relaxed(&mappings[i]));
        if (known.end > address && known.start < next.start)
            next = known;
    }
    return next;
}

void pages_unlock(void)
{
    for (struct address_range own = pages_next_own(0); own.start < own.end;
         own = pages_next_own(own.end))
        sys(SYS_munlock, own.start, own.end - own.start);
}

void pages_expect_locking(void)
{
    store_relaxed(&new_mappings_are_locked, true);
}
