#include "file/extents.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include "base/system.h"
#include "base/warn.h"

/* Each extent adds an eighth or more, so this many reach the largest file that references allow. */
enum { MAX_EXTENTS = 160, LEAST_EXTENT = 16384 };
#define MAX_FILE_SIZE ((uint64_t)UINT32_MAX * CPROF_REF_UNIT)

static char path_buffer[PATH_MAX];
static struct stat identity;
static bool has_file, warned;
static struct extent extents[MAX_EXTENTS], forgotten[MAX_EXTENTS];
static size_t count, forgotten_count;

/* No descriptor is kept, since the program may close it or count on its number. */
static int reopen(void)
{
    const int file = has_file ? file_open(path_buffer, O_RDWR) : -ENOENT;
    struct stat status = {0};
    if (file < 0 || (sys(SYS_fstat, file, &status) == 0 && same_file(&status, &identity)))
        return file;
    file_close(file);
    return -ESTALE;
}

/* Blocks are reserved first, or a full disk would be a SIGBUS in the program. Writing zeros also
 * fills the page cache, which makes the first touch of each page several times cheaper. */
static int reserve(int file, uint64_t offset, uint64_t end)
{
    static uint8_t zeros[LEAST_EXTENT];
    int result = file_size_allowed(end) ? 0 : -EFBIG;
    for (; result == 0 && offset < end; offset += sizeof zeros)
        result = file_write_at(file, zeros,
                               end - offset < sizeof zeros ? end - offset : sizeof zeros, offset);
    return result;
}

static long map_file(int file, uint64_t offset, uint64_t size)
{
    const int reserved = reserve(file, offset ? offset : sizeof(struct file_start), offset + size);
    if (reserved != 0)
        return reserved;
    const long bytes = sys(SYS_mmap, 0, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, offset);
    return bytes >= 0 || bytes == -ENOMEM ? bytes : -ENODEV;
}

static void warn_once(long error)
{
    /* A forked child inherits `warned`, so that a server does not repeat itself. */
    if (warned)
        return;
    warned = true;
    const char *outcome = !has_file          ? "; there will be no profile"
                          : error == -ENODEV ? "; the profile is kept in memory until exit"
                                             : "; what it holds is kept, but it may be incomplete";
    warn("cannot write ", path_buffer, ": ", error_words((int)error), outcome);
}

/* `file` is a descriptor, or the error that stands in its way. */
static const struct extent *add_extent(int file, uint64_t size, bool must_map)
{
    const uint64_t offset = count ? extents[count - 1].offset + extents[count - 1].size : 0;
    size = size > offset / 8 ? size : offset / 8;
    size = round_up(round_up(size, LEAST_EXTENT), getauxval(AT_PAGESZ));
    if (count == MAX_EXTENTS || offset + size > MAX_FILE_SIZE)
        return NULL;
    const long mapping = file < 0 ? file : map_file(file, offset, size);
    if (mapping < 0 && must_map) {
        if (file >= 0)
            sys(SYS_ftruncate, file, offset); /* The program may need the disk. */
        return NULL;
    }
    if (mapping < 0)
        warn_once(mapping);
    uint8_t *bytes = mapping < 0 ? pages_map(size) : (uint8_t *)mapping;
    if (!bytes)
        return NULL;
    extents[count] = (struct extent){bytes, offset, size, mapping >= 0};
    publish(&count, count + 1);
    return &extents[count - 1];
}

const struct extent *extents_open(const struct text *path, bool may_replace,
                                  struct file_start *start)
{
    struct text claimed = text_in(path_buffer, sizeof path_buffer);
    text_add(&claimed, path->start);
    claimed.overflowed |= path->overflowed;
    const int file = claim_file(&claimed, may_replace, start);
    has_file = file >= 0 && sys(SYS_fstat, file, &identity) == 0;
    const struct extent *first = add_extent(file, LEAST_EXTENT, false);
    if (first && !first->mapped)
        memcpy(first->bytes, start, sizeof *start);
    if (file >= 0)
        file_close(file);
    return first;
}

static const struct extent *add_next(uint64_t size, bool must_map)
{
    /* After one gap the rest could not be read, so it stays in memory too. */
    const int file = extents[count - 1].mapped ? reopen() : -EIO;
    const struct extent *extent = add_extent(file, size, must_map);
    if (file >= 0)
        file_close(file);
    return extent;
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

bool extents_flush(void)
{
    if (count == 0 || extents[count - 1].mapped)
        return true;
    const int file = reopen();
    if (file < 0)
        return false;
    const struct cprof_file_header *header = (const struct cprof_file_header *)extents[0].bytes;
    const int result = write_extents(file, header->used, false);
    file_close(file);
    return result == 0;
}

int extents_copy(int file, uint64_t used)
{
    return write_extents(file, used, true);
}

bool extents_are_at(const char *path)
{
    struct stat status;
    return has_file && file_status(path, &status, 0) == 0 && same_file(&status, &identity);
}

void extents_forget(void)
{
    memcpy(forgotten, extents, count * sizeof *extents);
    forgotten_count = count;
    count = 0;
}

void extents_release_forgotten(bool still_used)
{
    /* Covered rather than unmapped: a handler that forked may return into an exit hook. */
    for (const struct extent *old = forgotten; old < forgotten + forgotten_count; old++) {
        uint8_t *cover = pages_map(old->size);
        if (!cover)
            continue;
        if (still_used)
            memcpy(cover, old->bytes, old->size);
        sys(SYS_mremap, cover, old->size, old->size, MREMAP_MAYMOVE | MREMAP_FIXED, old->bytes);
    }
}
