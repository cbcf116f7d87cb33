#include "file/claim.h"

#include <fcntl.h>
#include <string.h>
#include <sys/statfs.h>

#include "base/descriptors.h"
#include "base/warn.h"
#include "file/draft.h"

enum { MAX_ATTEMPTS = 100000 };

/* As statfs names them. */
#define BTRFS 0x9123683eU
#define BCACHEFS 0xca451a4eU
#define OVERLAYFS 0x794c7630U

static long take_lock(int file)
{
    struct flock whole = {.l_type = F_WRLCK};
    return sys(SYS_fcntl, file, F_OFD_SETLK, &whole);
}

/* Or each change to a page would need a new block, and on a full disk be a SIGBUS. This is
 * `chattr +C`, which works only while the file is empty. */
static void overwrite_in_place(int file)
{
    const unsigned long get_flags = 0x80086601, set_flags = 0x40086602, no_copy_on_write = 0x800000;
    unsigned long flags = 0;
    if (sys(SYS_ioctl, file, get_flags, &flags) != 0)
        return;
    flags |= no_copy_on_write;
    sys(SYS_ioctl, file, set_flags, &flags);
}

static void prepare(int file, struct cprof_writer *writer)
{
    struct statfs system = {0};
    sys(SYS_fstatfs, file, &system);
    const uint32_t type = (uint32_t)system.f_type;
    if (type == BTRFS || type == BCACHEFS || type == OVERLAYFS)
        overwrite_in_place(file);
    /* A mapping keeps the file beneath an overlay open, but the lock is on the one above. */
    if (take_lock(file) == 0 && type != OVERLAYFS)
        writer->flags |= CPROF_WRITER_LOCKS;
    struct stat status = {0};
    sys(SYS_fstat, file, &status);
    writer->inode = status.st_ino;
}

static bool is_replaceable(int old_file, const char *path, struct file_start *start)
{
    struct file_start old;
    const long size = file_start_read(old_file, 0, &old);
    const size_t magic_size = size < CPROF_MAGIC_SIZE ? (size_t)size : CPROF_MAGIC_SIZE;
    if (size < 0 || memcmp(old.header.magic, CPROF_MAGIC, magic_size) != 0) {
        warn(path, " is not a profile, so it is kept; this one goes beside it");
        return false;
    }
    if (old.header.run_id == start->header.run_id)
        return false;
    /* Holding its lock also keeps two new processes from both replacing it. */
    const long locking = take_lock(old_file);
    const bool live =
        locking == -EAGAIN || locking == -EACCES || writers_may_be_alive(old_file, &old);
    if (writer_came_before(&old.process, &start->process, live)) {
        start->header.run_id = old.header.run_id;
        return false;
    }
    return !live;
}

/* Or the old profile would be reported as if it were this run's. */
static bool succeeded_or_warned(long result, const char *path)
{
    if (result == -EACCES || result == -EPERM)
        warn("cannot replace ", path, ": ", error_words((int)result),
             "; this profile goes beside it");
    return result >= 0;
}

static bool is_at(int file, const char *path)
{
    struct stat opened = {0}, named;
    return sys(SYS_fstat, file, &opened) == 0 && file_status(path, &named, 0) == 0 &&
           same_file(&opened, &named);
}

static bool replace(struct draft *draft, const char *path, struct file_start *start)
{
    /* One that may not be written may still be of this run, begun by another user. */
    const int writable = file_open(path, O_RDWR | O_NOFOLLOW);
    const int old_file = writable == -EACCES ? file_open(path, O_RDONLY | O_NOFOLLOW) : writable;
    if (!succeeded_or_warned(old_file, path))
        return false;
    /* Unlinking first, since ext4 flushes a file that is renamed over another. */
    const bool replaced = is_replaceable(old_file, path, start) &&
                          succeeded_or_warned(writable, path) && is_at(old_file, path) &&
                          succeeded_or_warned(sys(SYS_unlinkat, AT_FDCWD, path, 0), path) &&
                          draft_publish(draft, path) == 0;
    file_close(old_file);
    return replaced;
}

static long publish_beside(struct draft *draft, struct text *path, uint32_t pid)
{
    text_add(path, ".");
    text_add_number(path, pid);
    const size_t length = path->length;
    long result = draft_publish(draft, path->start);
    for (uint64_t attempt = 2; result == -EEXIST && attempt < MAX_ATTEMPTS; attempt++) {
        text_cut(path, length);
        text_add(path, ".");
        text_add_number(path, attempt);
        result = draft_publish(draft, path->start);
    }
    return result;
}

static long name_draft(struct draft *draft, struct text *path, bool may_replace,
                       struct file_start *start)
{
    long result = file_write_at(draft->file, start, sizeof *start, 0);
    if (result == 0 && may_replace) {
        result = draft_publish(draft, path->start);
        if (result != -EEXIST)
            return result;
        if (replace(draft, path->start, start))
            return 0;
        result =
            file_write_at(draft->file, start, sizeof *start, 0); /* The run may have changed. */
    }
    return result ? result : publish_beside(draft, path, start->process.pid);
}

static int claim_with(bool named, struct text *path, bool may_replace, struct file_start *start)
{
    struct draft draft;
    long result = draft_create(&draft, path->start, named);
    if (result != 0)
        return (int)result;
    prepare(draft.file, &start->writer);
    const size_t length = path->length;
    result = name_draft(&draft, path, may_replace, start);
    if (result == 0)
        return draft.file;
    text_cut(path, length);
    draft_discard(&draft);
    file_close(draft.file);
    return (int)result;
}

int claim_file(struct text *path, bool may_replace, struct file_start *start)
{
    if (path->overflowed)
        return -ENAMETOOLONG;
    const int file = claim_with(false, path, may_replace, start);
    return file >= 0 ? file : claim_with(true, path, may_replace, start);
}
