#include "profile/files/profile_bytes.h"

#include "cprof_format.h"
#include "object/inflate.h"
#include "profile/files/process_room.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* References reach no further. */
#define FILE_SIZE_MAX ((uint64_t)UINT32_MAX * CPROF_REF_UNIT)

enum { READ_STEP = 1 << 16 };

bool profile_has_magic(const uint8_t *bytes, size_t size)
{
    return bytes && size &&
           !memcmp(bytes, CPROF_MAGIC, size < CPROF_MAGIC_SIZE ? size : CPROF_MAGIC_SIZE);
}

/* Reading on would be pointless, and of /dev/zero endless. */
static bool is_foreign(const uint8_t *bytes, size_t size)
{
    return bytes && size >= CPROF_MAGIC_SIZE && !profile_has_magic(bytes, size) &&
           memcmp(bytes, "gmon", 4) != 0 && !gzip_has_magic((struct bytes){bytes, size});
}

static bool read_to_end(int descriptor, size_t expected, uint8_t **bytes, size_t *size)
{
    size_t capacity = 0;
    while (!is_foreign(*bytes, *size) && *size < room_end_of(*bytes, *size)) {
        const size_t end = room_end_of(*bytes, *size);
        expected = end < expected ? end : expected;
        if (*size == capacity) {
            const size_t wanted = *size && expected > *size ? expected + 1 : *size + READ_STEP;
            if (wanted > FILE_SIZE_MAX) {
                errno = EFBIG;
                return false;
            }
            *bytes = array_grow(*bytes, &capacity, wanted, 1);
        }
        const ssize_t got = read(descriptor, *bytes + *size, capacity - *size);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return false;
        *size += got > 0 ? (size_t)got : 0;
    }
    return true;
}

static bool has_write_lock(int descriptor)
{
    struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
    return fcntl(descriptor, F_OFD_GETLK, &lock) == 0 && lock.l_type == F_WRLCK;
}

static bool read_descriptor(int descriptor, uint8_t **bytes, size_t *size, bool *is_locked)
{
    /* Asked first: a process that exits while we read was running as of the bytes we got. */
    *is_locked = has_write_lock(descriptor);
    struct stat status;
    return fstat(descriptor, &status) == 0 &&
           read_to_end(descriptor, (size_t)status.st_size, bytes, size);
}

/* It can be read only once, and --dump reads each input twice, so a copy is kept. */
static bool read_standard_input(uint8_t **bytes, size_t *size, bool *is_locked, struct error *error)
{
    static struct {
        bool was_read, is_locked;
        uint8_t *bytes;
        size_t size;
    } kept;
    if (isatty(STDIN_FILENO))
        return fail(error, "the standard input is a terminal; name a profile, or pipe one in");
    if (!kept.was_read && !read_descriptor(STDIN_FILENO, &kept.bytes, &kept.size, &kept.is_locked))
        return fail(error, STANDARD_INPUT ": %s", strerror(errno));
    kept.was_read = true;
    *bytes = allocate(kept.size, 1);
    if (kept.bytes)
        memcpy(*bytes, kept.bytes, kept.size);
    *size = kept.size;
    *is_locked = kept.is_locked;
    return true;
}

static bool read_file(const char *path, uint8_t **bytes, size_t *size, bool *is_locked,
                      struct error *error)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    const bool whole = (descriptor >= 0 && read_descriptor(descriptor, bytes, size, is_locked)) ||
                       fail(error, "%s: %s", path, strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    return whole;
}

static bool decompress(const char *path, uint8_t **bytes, size_t *size, struct error *error)
{
    static const struct {
        const char *magic, *program;
    } others[] = {{"\x28\xb5\x2f\xfd", "zstd"},
                  {"\xfd\x37zXZ", "xz"},
                  {"BZh", "bzip2"},
                  {"\x04\x22\x4d\x18", "lz4"}};
    const struct bytes stream = {*bytes, *size};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (*bytes && *size > strlen(others[i].magic) &&
            memcmp(*bytes, others[i].magic, strlen(others[i].magic)) == 0)
            return fail(error, "%s: compressed with %s; try %s -dc FILE | cprof-report -", path,
                        others[i].program, others[i].program);
    if (!gzip_has_magic(stream))
        return true;
    const struct bytes plain = inflate_gzip(stream);
    if (!plain.data)
        return fail(
            error,
            "%s: compressed with gzip, and cut off, damaged, over 4 GB or in several parts; "
            "try gzip -dc FILE | cprof-report -",
            path);
    free(*bytes);
    *bytes = (uint8_t *)plain.data;
    *size = plain.size;
    return true;
}

bool read_profile_bytes(const char *path, uint8_t **bytes, size_t *size, bool *is_locked,
                        struct error *error)
{
    *bytes = NULL;
    *size = 0;
    const bool whole = strcmp(path, STANDARD_INPUT) == 0
                           ? read_standard_input(bytes, size, is_locked, error)
                           : read_file(path, bytes, size, is_locked, error);
    if (whole && decompress(path, bytes, size, error))
        return true;
    free(*bytes);
    *bytes = NULL;
    return false;
}
