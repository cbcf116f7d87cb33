#include "file/disk.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>

#include "base/descriptors.h"
#include "base/pages.h"
#include "file/claim.h"
#include "file/draft.h"
#include "file/room.h"

static char own_path[PATH_MAX], tried_path[PATH_MAX];
static struct stat identity; /* A guest keeps its host's, with the path. */
static enum { NO_FILE, OWN_FILE, GUEST } standing;
static uint64_t room_size;

bool disk_has_file(void)
{
    return standing != NO_FILE;
}

const char *disk_path(void)
{
    return standing == NO_FILE ? tried_path : own_path;
}

static bool names_the_file(const char *path)
{
    struct stat status;
    return file_status(path, &status, 0) == 0 && same_file(&status, &identity);
}

bool disk_is_at(const char *path)
{
    return disk_has_file() && names_the_file(path);
}

bool disk_is_out_of_sight(void)
{
    return room_role() != ROOM_NONE && !names_the_file(own_path);
}

static int reopen(void)
{
    const int file = standing == OWN_FILE ? file_open(own_path, O_RDWR) : -ENOENT;
    struct stat status = {0};
    if (file < 0 || (sys(SYS_fstat, file, &status) == 0 && same_file(&status, &identity)))
        return file;
    file_close(file);
    return -ESTALE;
}

/* Blocks are reserved first, or a full disk would be a SIGBUS in the program. Writing zeros also
 * fills the page cache, which makes the first touch of each page several times cheaper. */
static long map_file(int file, uint64_t offset, uint64_t size)
{
    const uint64_t end = offset ? offset : sizeof(struct file_start);
    long result = file_write_zeros(file, end, offset + size);
    if (result == 0) {
        result = pages_map_file(file, offset, size);
        result = result >= 0 || result == -ENOMEM || result == -EFILTERED ? result : -ENODEV;
    }
    if (result < 0)
        sys(SYS_ftruncate, file, end); /* The program may need the disk. */
    return result;
}

struct opening {
    struct text path;
    bool may_replace;
    struct file_start *start;
    uint64_t size;
};

static long create(void *argument)
{
    struct opening *opening = argument;
    const int file = claim_file(&opening->path, opening->may_replace, opening->start);
    if (file < 0)
        return file;
    room_leave();
    standing = OWN_FILE;
    memcpy(own_path, tried_path, opening->path.length + 1);
    sys(SYS_fstat, file, &identity);
    const long bytes = map_file(file, 0, opening->size);
    file_close(file);
    return bytes;
}

long disk_open(const struct text *path, bool may_replace, struct file_start *start, uint64_t *size)
{
    struct opening opening = {text_in(tried_path, sizeof tried_path), may_replace, start, *size};
    text_add(&opening.path, path->start);
    opening.path.overflowed |= path->overflowed;
    standing = NO_FILE;
    room_inherit();
    long bytes = disk_is_out_of_sight() ? -ENOENT : with_own_descriptors(create, &opening);
    if (room_role() == ROOM_NONE)
        return bytes;
    *size = round_up(*size, CPROF_ROOM_UNIT);
    bytes = room_take(*size);
    if (bytes >= 0) {
        standing = GUEST;
        start->writer.inode = identity.st_ino;
        /* The magic last: until then a reader passes over these units. */
        struct file_start *stored = (struct file_start *)bytes;
        memcpy(&stored->header.version, &start->header.version, sizeof *start - CPROF_MAGIC_SIZE);
        uint64_t magic;
        memcpy(&magic, start->header.magic, sizeof magic);
        publish((uint64_t *)bytes, magic);
    }
    return bytes;
}

struct growth {
    uint64_t offset, size;
    bool was_tried;
};

static long grow_by_name(void *argument)
{
    struct growth *growth = argument;
    const int file = reopen();
    growth->was_tried = file != -EMFILE && file != -ENFILE;
    if (file < 0)
        return file;
    long bytes = -EBUSY;
    /* A room that nobody has used moves out of the way. */
    const bool had_room = room_release(file);
    if (room_role() == ROOM_NONE)
        bytes = map_file(file, growth->offset, growth->size);
    if (had_room)
        room_reserve(file, growth->offset + (bytes < 0 ? 0 : growth->size), room_size);
    file_close(file);
    return bytes;
}

/* For a process at its limit of threads or descriptors. */
static long grow_without_descriptor(struct file_view last, const struct growth *growth)
{
    if (!file_size_allowed(growth->offset + growth->size))
        return -EFBIG;
    const long result =
        disk_is_at(own_path) ? sys(SYS_truncate, own_path, growth->offset + growth->size) : -ESTALE;
    return result ? result : remap_beyond(last, growth->offset, growth->size);
}

long disk_grow(struct file_view last, uint64_t *size)
{
    struct growth growth = {.offset = last.offset + last.size, .size = *size};
    if (room_role() != ROOM_IN_USE) {
        const long bytes = with_own_descriptors(grow_by_name, &growth);
        if (bytes >= 0)
            return bytes;
        if (room_role() == ROOM_NONE)
            return growth.was_tried || bytes == -EFILTERED ? bytes
                                                           : grow_without_descriptor(last, &growth);
    }
    *size = round_up(*size, CPROF_ROOM_UNIT);
    return room_take(*size);
}

struct file_work {
    long (*work)(int file);
};

static long open_and_work(void *argument)
{
    const int file = reopen();
    if (file < 0)
        return file;
    const long result = ((const struct file_work *)argument)->work(file);
    file_close(file);
    return result;
}

long disk_with_file(long (*work)(int file))
{
    return room_role() == ROOM_NONE ? with_own_descriptors(open_and_work, &(struct file_work){work})
                                    : -EBUSY;
}

static uint64_t room_offset;

static long reserve_room(int file)
{
    room_reserve(file, room_offset, room_size);
    return 0;
}

void disk_reserve_room(uint64_t end, uint64_t size)
{
    room_offset = end;
    room_size = size;
    disk_with_file(reserve_room);
}

static bool can_create(bool named)
{
    struct draft draft;
    if (draft_create(&draft, own_path, named) != 0)
        return false;
    draft_discard(&draft);
    file_close(draft.file);
    return true;
}

static long release_room(int file)
{
    return (can_create(false) || can_create(true)) && room_release(file) ? 0 : -EBUSY;
}

bool disk_release_room(void)
{
    if (room_role() == ROOM_RESERVED)
        with_own_descriptors(open_and_work, &(struct file_work){release_room});
    return room_role() == ROOM_NONE;
}
