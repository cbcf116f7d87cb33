#include "profile/files/process_writer.h"

#include "base/number_text.h"
#include "profile/files/process_room.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Empty if it cannot be read. */
static const char *read_start_of(const char *path, char *text, size_t size)
{
    FILE *file = fopen(path, "re");
    text[file ? fread(text, 1, size - 1, file) : 0] = '\0';
    if (file)
        fclose(file);
    return text;
}

/* Those of the pids in /proc; unknown if it was mounted for another namespace than ours. */
static struct cprof_pid_space visible_pids(void)
{
    char text[40] = "";
    struct stat status;
    if (readlink("/proc/self", text, sizeof text - 1) <= 0 || strtol(text, NULL, 10) != getpid() ||
        stat("/proc/self/ns/pid", &status) != 0)
        return (struct cprof_pid_space){0};
    return (struct cprof_pid_space){
        cprof_boot_id(read_start_of("/proc/sys/kernel/random/boot_id", text, sizeof text)),
        status.st_ino};
}

/* After an exec the pid lives on, but the profile is no longer mapped. */
static bool has_unmapped(uint32_t pid, uint64_t address)
{
    char *path = format_string("/proc/%" PRIu32 "/maps", pid), *line = NULL;
    FILE *maps = fopen(path, "re");
    free(path);
    if (!maps)
        return false;
    bool has_any = false, has_profile = false;
    for (size_t capacity = 0; !has_profile && getline(&line, &capacity, maps) > 0;) {
        char *rest = line;
        const uint64_t start = strtoull(rest, &rest, 16), end = strtoull(rest + 1, &rest, 16);
        has_any = true;
        has_profile = start <= address && address < end && !strncmp(rest, " rw-s", 5);
    }
    free(line);
    fclose(maps);
    return has_any && !has_profile;
}

static bool is_alive(const struct profile_file *file, struct cprof_process process, bool is_shared)
{
    const struct cprof_writer writer = writer_in(file->bytes, file->size);
    /* Any of the processes that share a file keeps its lock. */
    if (process.state != CPROF_STATE_STARTED || (file->is_locked && !is_shared) ||
        !cprof_same_pids(writer.pids, visible_pids()))
        return file->is_locked;
    struct stat status;
    if (!file->is_locked && (stat(file->path, &status) != 0 || status.st_ino != writer.inode))
        return false;
    char text[512], *path = format_string("/proc/%" PRIu32 "/stat", process.pid);
    read_start_of(path, text, sizeof text);
    free(path);
    return cprof_stat_is_writer(text, &writer, 1000000000 / (uint64_t)sysconf(_SC_CLK_TCK)) &&
           !(writer.address && has_unmapped(process.pid, writer.address));
}

/* A process that ended while the file was read has left newer figures in it. */
static bool has_gone_on(const struct profile_file *file, struct cprof_process was, size_t offset)
{
    struct stat status;
    if (stat(file->path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    struct cprof_process now;
    const size_t place = offset + sizeof file->header + sizeof(struct cprof_record);
    const int descriptor = open(file->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    const bool has_read = pread(descriptor, &now, sizeof now, (off_t)place) == sizeof now;
    close(descriptor);
    return has_read && now.pid == was.pid && now.start_ns == was.start_ns &&
           (now.state != was.state || now.wall_ns != was.wall_ns);
}

bool writer_is_running(const struct profile_file *file, bool is_shared, size_t offset)
{
    struct cprof_process process = {0};
    if (file->records.count && file->records.items[0].header.count)
        profile_file_item(file, file->records.items, 0, &process, sizeof process);
    return is_alive(file, process, is_shared) ||
           (process.state == CPROF_STATE_STARTED && has_gone_on(file, process, offset));
}

struct cause {
    const char *words, *advice;
};

static struct cause cause_of(uint32_t error)
{
    static const char *const unseen =
        " If the program gave up rights in a way that cprof does not see, run it under cprof-run, "
        "or start it as the user that it becomes.";
    switch (error) {
    case 0:
        return (struct cause){"a full disk, or a limit on file size or memory", ""};
    case ENOSPC:
    case EDQUOT:
        return (struct cause){"the disk or quota was full", " Point CPROF_OUTPUT at another."};
    case EFBIG:
        return (struct cause){"the limit on file size was reached", " See ulimit -f."};
    case ENOMEM:
        return (struct cause){"there was no memory to map it", " See ulimit -v."};
    case EACCES:
    case EPERM:
    case EROFS:
        return (struct cause){"the process had lost the right to write there, as after setuid",
                              unseen};
    case ENOENT:
    case ENOTDIR:
    case ESTALE:
        return (struct cause){"the path no longer led there, as after a move or a chroot", ""};
    case CPROF_ERROR_FILTERED:
        return (struct cause){"the program's seccomp filter forbade it",
                              " Allowing mremap and rt_sigprocmask is enough."};
    case CPROF_ERROR_ROOM_FULL:
        return (struct cause){"the room reserved when the program gave up its rights was used up",
                              " Raise CPROF_ROOM_MB."};
    default:
        return (struct cause){strerror((int)error), ""};
    }
}

void note_growth_failure(struct profile *profile, const struct profile_file *file)
{
    const struct cause cause = cause_of(writer_in(file->bytes, file->size).growth_error);
    profile_note(profile, "file-growth",
                 "%s: The profile could not grow (%s), so later calls and samples are missing from "
                 "it.%s",
                 file->path, cause.words, cause.advice);
}

void note_confinement(struct profile *profile, const struct profile_file *file)
{
    const struct cprof_writer writer = writer_in(file->bytes, file->size);
    const struct cause cause = cause_of(writer.missing_error);
    if (writer.missing_children)
        profile_note(profile, "processes-missing",
                     "%s: Forked processes that are missing, with any children of theirs: %s. They "
                     "had nowhere to write (%s).%s",
                     file->path, count_text(writer.missing_children).text, cause.words,
                     cause.advice);
    const uint32_t flags = writer.flags;
    if (flags & ~(uint32_t)CPROF_WRITER_LOCKS)
        profile_note(
            profile, "sandboxed",
            "%s: The program's seccomp filter forbade some of cprof's system calls.%s%s%s%s%s",
            file->path,
            flags & CPROF_FILTERED_SIGNALS ? " Sampling stopped there (rt_sigreturn)." : "",
            flags & CPROF_FILTERED_WALL ? " The wall event stopped there." : "",
            flags & CPROF_FILTERED_TIMERS
                ? " Threads and processes that began later lack their timers or counters "
                  "(timer_create, perf_event_open)."
                : "",
            flags & CPROF_FILTERED_CLOCKS ? " Elapsed and CPU times, and timed calls, leave out "
                                            "what came later (clock_gettime)."
                                          : "",
            flags & CPROF_FILTERED_FILES
                ? " Threads renamed and code mapped later may lack their names (openat)."
                : "");
}
