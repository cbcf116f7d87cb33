#include "file/claim.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/auxv.h>

#include "base/system.h"
#include "base/warn.h"

enum { MAX_ATTEMPTS = 100000, STAT_PARENT = 4, STAT_START_TICKS = 22 };

/* False only if another process holds the lock: a file system may have no locks at all. */
static bool take_lock(int file)
{
    struct flock whole = {.l_type = F_WRLCK};
    const long result = sys(SYS_fcntl, file, F_OFD_SETLK, &whole);
    return result != -EAGAIN && result != -EACCES;
}

/* A field of /proc/PID/stat, numbered as in proc(5); 0 if unknown. */
static uint64_t process_field(uint64_t pid, int field)
{
    char name[32], line[512];
    struct text path = text_in(name, sizeof name);
    text_add(&path, "/proc/");
    text_add_number(&path, pid);
    text_add(&path, "/stat");
    const size_t length = file_read_text(name, line, sizeof line);
    size_t after_name = length;
    while (after_name && line[after_name - 1] != ')')
        after_name--;
    struct span rest = {line + after_name, length - after_name};
    for (int i = 2; i < field; i++)
        span_split(&rest, ' ');
    uint64_t value;
    return span_number(span_split(&rest, ' '), 10, &value) ? value : 0;
}

/* Pids come round again, in a container on every run, so the time must agree too. */
static bool written_by(const struct cprof_process *profile, uint64_t pid)
{
    if (profile->pid != pid)
        return false;
    const uint64_t tick_ns = NS_PER_SECOND / (getauxval(AT_CLKTCK) ? getauxval(AT_CLKTCK) : 100);
    /* In this order, a wait between the readings can only make the process seem older. */
    const uint64_t now = clock_ns(CLOCK_REALTIME);
    const uint64_t age = clock_ns(CLOCK_BOOTTIME) - process_field(pid, STAT_START_TICKS) * tick_ns;
    return profile->state == CPROF_STATE_STARTED && profile->start_ns >= now - age;
}

static bool written_by_ancestor(const struct cprof_process *profile, uint64_t pid)
{
    for (int generation = 0; pid && generation < 64; generation++) {
        if (written_by(profile, pid))
            return true;
        pid = process_field(pid, STAT_PARENT);
    }
    return false;
}

static bool is_replaceable(int old_file, const char *path, struct file_start *start)
{
    struct file_start old = {0};
    const long size = sys(SYS_pread64, old_file, &old, sizeof old, 0);
    const size_t magic_size = size < CPROF_MAGIC_SIZE ? (size_t)size : CPROF_MAGIC_SIZE;
    if (size < 0 || memcmp(old.header.magic, CPROF_MAGIC, magic_size) != 0) {
        warn(path, " is not a profile, so it is kept; this one goes beside it");
        return false;
    }
    if (old.header.run_id == start->header.run_id)
        return false;
    /* Holding its lock also keeps two new processes from both replacing it. */
    const bool live = !take_lock(old_file);
    if (written_by(&old.process, start->process.pid) ||
        (live && written_by_ancestor(&old.process, start->process.parent_pid))) {
        start->header.run_id = old.header.run_id;
        return false;
    }
    return !live;
}

static long move(const char *from, const char *to)
{
    return sys(SYS_renameat, AT_FDCWD, from, AT_FDCWD, to);
}

static long move_if_absent(const char *from, const char *to)
{
    enum { NO_REPLACE = 1 };
    long result = sys(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, NO_REPLACE);
    if (result == 0 || result == -EEXIST)
        return result;
    result = sys(SYS_linkat, AT_FDCWD, from, AT_FDCWD, to, 0);
    if (result == 0)
        sys(SYS_unlinkat, AT_FDCWD, from, 0);
    if (result == 0 || result == -EEXIST)
        return result;
    struct stat status;
    return file_status(to, &status, AT_SYMLINK_NOFOLLOW) == 0 ? -EEXIST : move(from, to);
}

/* Or the old profile would be reported as if it were this run's. */
static bool succeeded_or_warned(long result, const char *path)
{
    if (result == -EACCES || result == -EPERM)
        warn("cannot replace ", path, ": ", error_words((int)result),
             "; this profile goes beside it");
    return result >= 0;
}

static bool replace(const char *draft, const char *path, struct file_start *start)
{
    const int old_file = file_open(path, O_RDWR | O_NOFOLLOW);
    if (!succeeded_or_warned(old_file, path))
        return false;
    struct stat opened = {0}, named;
    /* Unlinking first, since ext4 flushes a file that is renamed over another. */
    const bool replaced = is_replaceable(old_file, path, start) &&
                          sys(SYS_fstat, old_file, &opened) == 0 &&
                          file_status(path, &named, 0) == 0 && same_file(&opened, &named) &&
                          succeeded_or_warned(sys(SYS_unlinkat, AT_FDCWD, path, 0), path) &&
                          move_if_absent(draft, path) == 0;
    file_close(old_file);
    return replaced;
}

static long move_beside(const char *draft, struct text *path, uint32_t pid)
{
    text_add(path, ".");
    text_add_number(path, pid);
    const size_t length = path->length;
    long result = move_if_absent(draft, path->start);
    for (uint64_t attempt = 2; result == -EEXIST && attempt < MAX_ATTEMPTS; attempt++) {
        text_cut(path, length);
        text_add(path, ".");
        text_add_number(path, attempt);
        result = move_if_absent(draft, path->start);
    }
    return result;
}

static long name_draft(int file, const char *draft, struct text *path, bool may_replace,
                       struct file_start *start)
{
    long result = file_write_at(file, start, sizeof *start, 0);
    if (result != 0)
        return result;
    if (may_replace &&
        (move_if_absent(draft, path->start) == 0 || replace(draft, path->start, start)))
        return 0;
    result = file_write_at(file, start, sizeof *start, 0); /* The run may have changed. */
    return result ? result : move_beside(draft, path, start->process.pid);
}

int claim_draft(const char *path, struct text *draft)
{
    struct stat status;
    if (file_status(path, &status, 0) == 0 && !S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? -EISDIR : -ESPIPE;
    text_add_span(draft, (struct span){path, (size_t)(path_name(path) - path)});
    text_add(draft, ".cprof-");
    text_add_number(draft, random_u64());
    return draft->overflowed ? -ENAMETOOLONG : file_open(draft->start, O_RDWR | O_CREAT | O_EXCL);
}

int claim_file(struct text *path, bool may_replace, struct file_start *start)
{
    /* Under a hidden name until it is locked and valid, so that no one sees it otherwise. */
    static char draft_buffer[PATH_MAX];
    struct text draft = text_in(draft_buffer, sizeof draft_buffer);
    const int file = path->overflowed ? -ENAMETOOLONG : claim_draft(path->start, &draft);
    if (file < 0)
        return file;
    take_lock(file);
    const long result = name_draft(file, draft.start, path, may_replace, start);
    if (result == 0)
        return file;
    sys(SYS_unlinkat, AT_FDCWD, draft.start, 0);
    file_close(file);
    return (int)result;
}
