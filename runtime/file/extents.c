#include "file/extents.h"

#include <string.h>
#include <sys/auxv.h>

#include "base/fork.h"
#include "base/pages.h"
#include "base/warn.h"
#include "file/disk.h"

/* Each extent adds an eighth or more, so this many reach the largest file that references allow. */
enum { MAX_EXTENTS = 160, LEAST_EXTENT = 16384 };
#define MAX_FILE_SIZE ((uint64_t)UINT32_MAX * CPROF_REF_UNIT)

static struct extent extents[MAX_EXTENTS], forgotten[MAX_EXTENTS];
static size_t count, forgotten_count;

static struct file_start *start_of(const struct extent *first)
{
    return (struct file_start *)first->bytes;
}

static void warn_once(long error)
{
    /* A forked child inherits this, so that a server does not repeat itself. */
    static bool warned;
    if (warned)
        return;
    warned = true;
    const char *outcome = !disk_has_file()   ? "; there will be no profile"
                          : error == -ENODEV ? "; the profile is kept in memory until exit"
                                             : "; what it holds is kept, but it may be incomplete";
    warn("cannot write ", disk_path(), ": ", error_words((int)error), outcome);
}

static uint64_t whole_pages(uint64_t size)
{
    return round_up(round_up(size, LEAST_EXTENT), getauxval(AT_PAGESZ));
}

/* `mapping` is an address, or the error that stands in its way. */
static const struct extent *append(long mapping, uint64_t offset, uint64_t size)
{
    if (mapping < 0)
        warn_once(mapping);
    uint8_t *bytes = mapping < 0 ? pages_map(size) : (uint8_t *)mapping;
    if (!bytes)
        return NULL;
    extents[count] = (struct extent){bytes, offset, size, mapping >= 0};
    publish(&count, count + 1);
    return &extents[count - 1];
}

static void tell_parent_of_loss(long error)
{
    if (!forgotten_count || !forgotten[0].mapped)
        return;
    struct cprof_writer *parent = &start_of(forgotten)->writer;
    store_relaxed(&parent->missing_error, (uint32_t)-error);
    add_relaxed(&parent->missing_children, 1);
}

const struct extent *extents_open(const struct text *path, bool may_replace,
                                  struct file_start *start)
{
    uint64_t size = whole_pages(1);
    const long mapping = disk_open(path, may_replace, start, &size);
    if (!disk_has_file())
        tell_parent_of_loss(mapping);
    const struct extent *first = append(mapping, 0, size);
    if (first && !first->mapped)
        memcpy(first->bytes, start, sizeof *start);
    if (first)
        start_of(first)->writer.address = (uintptr_t)first->bytes;
    return first;
}

static const struct extent *add_next(uint64_t size, bool must_map)
{
    const struct extent *last = &extents[count - 1];
    const uint64_t offset = last->offset + last->size;
    size = whole_pages(size > offset / 8 ? size : offset / 8);
    const bool fits = count < MAX_EXTENTS && offset + size <= MAX_FILE_SIZE;
    /* After one gap the rest could not be read, so it stays in memory too. */
    const long mapping =
        fits && last->mapped
            ? disk_grow((struct file_view){last->bytes, last->offset, last->size}, &size)
            : -EFBIG;
    if (mapping < 0 && must_map)
        return NULL;
    if (mapping < 0 && last->mapped)
        store_relaxed(&start_of(extents)->writer.growth_error, (uint32_t)-mapping);
    return fits ? append(mapping, offset, size) : NULL;
}

const struct extent *extents_add(uint64_t size)
{
    return add_next(size, false);
}

bool extents_are_alike(void)
{
    return extents[0].mapped == extents[count - 1].mapped;
}

const struct extent *extents_try_add(uint64_t size)
{
    return add_next(size, extents[0].mapped);
}

void extents_reserve_room(uint64_t size)
{
    size_t mapped = 0;
    while (mapped < count && extents[mapped].mapped)
        mapped++;
    if (mapped)
        disk_reserve_room(extents[mapped - 1].offset + extents[mapped - 1].size, size);
}

const uint8_t *extents_byte(uint64_t offset)
{
    for (size_t i = load_published(&count); i > 0; i--) {
        const struct extent *extent = &extents[i - 1];
        if (offset - extent->offset < extent->size)
            return extent->bytes + (offset - extent->offset);
    }
    return NULL;
}

static int write_extents(int file, uint64_t used, bool mapped_too)
{
    int result = 0;
    for (size_t i = 0; result == 0 && i < count && extents[i].offset < used; i++) {
        const struct extent *extent = &extents[i];
        const uint64_t left = used - extent->offset;
        if (mapped_too || !extent->mapped)
            result = file_write_at(file, extent->bytes, left < extent->size ? left : extent->size,
                                   extent->offset);
    }
    return result;
}

static long write_unmapped(int file)
{
    return write_extents(file, start_of(extents)->header.used, false);
}

bool extents_flush(void)
{
    return count == 0 || extents[count - 1].mapped || disk_with_file(write_unmapped) == 0;
}

int extents_copy(int file, uint64_t used)
{
    return write_extents(file, used, true);
}

static void forget(void)
{
    memcpy(forgotten, extents, count * sizeof *extents);
    forgotten_count = count;
    count = 0;
}
AFTER_FORK(forget);

void extents_release_forgotten(bool still_used)
{
    /* Covered rather than unmapped: a handler that forked may return into an exit hook. */
    for (const struct extent *old = forgotten; old < forgotten + forgotten_count; old++)
        pages_make_private(old->bytes, old->size, still_used);
}
