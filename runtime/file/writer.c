#include "file/writer.h"

#include <fcntl.h>
#include <string.h>
#include <sys/auxv.h>

#include "base/descriptors.h"

enum { STAT_SIZE = 512, MAX_GENERATIONS = 64 };

/* A child in a chroot has no /proc to ask, and keeps its parent's. */
static struct cprof_pid_space own_pids;

void writer_describe(struct cprof_writer *writer, uint32_t pid)
{
    char text[24];
    if (!own_pids.boot_id && file_read_text("/proc/sys/kernel/random/boot_id", text, sizeof text))
        own_pids.boot_id = cprof_boot_id(text);
    struct stat status;
    /* A child that is in a new namespace has no parent there. */
    if (!own_pids.ns_inode || pid == 1 || sys(SYS_getppid) <= 0)
        own_pids.ns_inode = file_status("/proc/self/ns/pid", &status, 0) == 0 ? status.st_ino : 0;
    writer->pids = own_pids;
    writer->since_boot_ns = clock_ns(CLOCK_BOOTTIME);
    if (!writer->since_boot_ns)
        writer->since_boot_ns = UINT64_MAX;
}

long file_start_read(int file, uint64_t offset, struct file_start *start)
{
    *start = (struct file_start){0};
    const long size = sys(SYS_pread64, file, start, sizeof *start, offset);
    const size_t rest = sizeof *start - offsetof(struct file_start, writer_record);
    if (sys(SYS_pread64, file, &start->writer_record, rest,
            offset + sizeof start->header + start->record.size) < 0 ||
        start->writer_record.tag != CPROF_TAG_WRITER)
        start->writer = (struct cprof_writer){0};
    return size;
}

static const char *read_stat(uint64_t pid, char *text)
{
    char name[32];
    struct text path = text_in(name, sizeof name);
    text_add(&path, "/proc/");
    text_add_number(&path, pid);
    text_add(&path, "/stat");
    file_read_text(name, text, STAT_SIZE);
    return text;
}

static uint64_t tick_ns(void)
{
    return NS_PER_SECOND / (getauxval(AT_CLKTCK) ? getauxval(AT_CLKTCK) : 100);
}

/* It may have been mounted for another pid namespace. */
static bool proc_has_our_pids(void)
{
    char link[16];
    const long length = sys(SYS_readlinkat, AT_FDCWD, "/proc/self", link, sizeof link);
    uint64_t pid;
    return length > 0 && span_number((struct span){link, (size_t)length}, 10, &pid) &&
           pid == (uint64_t)sys(SYS_getpid);
}

static bool may_be_alive(const struct file_start *start, const struct cprof_writer *host)
{
    const struct cprof_writer *writer = &start->writer;
    if (start->process.state != CPROF_STATE_STARTED || !writer->since_boot_ns)
        return false;
    char text[STAT_SIZE];
    if (cprof_same_pids(writer->pids, own_pids) && proc_has_our_pids())
        return cprof_stat_is_writer(read_stat(start->process.pid, text), writer, tick_ns());
    return !(host->flags & CPROF_WRITER_LOCKS);
}

bool writers_may_be_alive(int file, const struct file_start *old)
{
    struct stat status = {0};
    if (sys(SYS_fstat, file, &status) != 0 || status.st_ino != old->writer.inode)
        return false;
    if (may_be_alive(old, &old->writer))
        return true;
    const union cprof_room room = old->writer.room;
    for (uint32_t unit = 1; room.is.start && unit < room.is.taken; unit++) {
        uint32_t owner = 0;
        if (sys(SYS_pread64, file, &owner, sizeof owner,
                cprof_room_offset(room, 0) + unit * sizeof owner) <= 0)
            break;
        struct file_start guest;
        if (owner == unit && file_start_read(file, cprof_room_offset(room, unit), &guest) > 0 &&
            may_be_alive(&guest, &old->writer))
            return true;
    }
    return false;
}

/* Pids come round again, in a container on every run, so the time must agree too. */
static bool written_by(const struct cprof_process *profile, uint64_t pid)
{
    if (profile->pid != pid || profile->state != CPROF_STATE_STARTED)
        return false;
    char text[STAT_SIZE];
    const uint64_t started = cprof_stat_field(read_stat(pid, text), CPROF_STAT_START_TICKS);
    /* In this order, a wait between the readings can only make the process seem older. */
    const uint64_t now = clock_ns(CLOCK_REALTIME);
    const uint64_t age = clock_ns(CLOCK_BOOTTIME) - started * tick_ns();
    return profile->start_ns >= now - age;
}

bool writer_came_before(const struct cprof_process *old, const struct cprof_process *own,
                        bool or_ancestor)
{
    uint64_t pid = or_ancestor ? own->parent_pid : 0;
    for (int generation = 0; pid && generation < MAX_GENERATIONS; generation++) {
        char text[STAT_SIZE];
        if (written_by(old, pid))
            return true;
        pid = cprof_stat_field(read_stat(pid, text), CPROF_STAT_PARENT);
    }
    return written_by(old, own->pid);
}
