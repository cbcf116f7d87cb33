#include "base/output_file.h"
#include "base/memory.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LINKS_MAX = 40 };

/* Static, for the signal handler. Empty when there is no such file. */
static char temporary[PATH_MAX];

static void remove_temporary(void)
{
    if (temporary[0])
        unlink(temporary);
    temporary[0] = '\0';
}

static void remove_and_die(int number)
{
    remove_temporary();
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static void remove_temporary_at_any_end(void)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (signal(endings[i], remove_and_die) == SIG_IGN)
            (void)signal(endings[i], SIG_IGN);
    (void)atexit(remove_temporary);
}

static int directory_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* A new string. The file need not exist. NULL if a link is /proc's name for an open descriptor. */
static char *follow_links(const char *path)
{
    struct stat proc, link;
    bool has_proc = stat("/proc/self", &proc) == 0;
    char *at = copy_string(path);
    for (int links = 0; links < LINKS_MAX; links++) {
        char text[PATH_MAX] = {0};
        if (readlink(at, text, sizeof text - 1) < 0)
            break;
        if (has_proc && lstat(at, &link) == 0 && link.st_dev == proc.st_dev) {
            free(at);
            return NULL;
        }
        char *next = format_string("%.*s%s", text[0] == '/' ? 0 : directory_length(at), at, text);
        free(at);
        at = next;
    }
    return at;
}

static int open_in_place(const char *path, const struct stat *status)
{
    /* Opening these anew would lose their position, and fails on a socket. */
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
        struct stat stream;
        if (fstat(fd, &stream) == 0 && stream.st_dev == status->st_dev &&
            stream.st_ino == status->st_ino)
            return fcntl(fd, F_DUPFD_CLOEXEC, 0);
    }
    return open(path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
}

/* `old` is NULL for a new file. */
static int open_temporary(const char *target, const struct stat *old)
{
    if (old && access(target, W_OK) != 0)
        return -1;
    remove_temporary_at_any_end();
    (void)snprintf(temporary, sizeof temporary, "%.*s.cprof-XXXXXX", directory_length(target),
                   target);
    int fd = mkostemp(temporary, O_CLOEXEC);
    if (fd < 0) {
        temporary[0] = '\0';
        return -1;
    }
    mode_t mask = umask(0);
    umask(mask);
    (void)fchmod(fd, old ? old->st_mode & 0777 : 0666 & ~mask); /* Not every disk has modes. */
    return fd;
}

static bool fail_to_write(struct output_file *file, int cause, struct error *error)
{
    output_file_discard(file);
    return fail(error, "cannot write %s: %s", file->name, strerror(cause));
}

bool output_file_open(struct output_file *file, const char *path, struct error *error)
{
    if (!path || strcmp(path, "-") == 0) {
        *file = (struct output_file){.fd = STDOUT_FILENO, .name = "standard output"};
        return true;
    }
    *file = (struct output_file){.fd = -1, .name = path};
    struct stat status = {0};
    bool exists = stat(path, &status) == 0;
    if (!exists && errno != ENOENT)
        return fail_to_write(file, errno, error);
    if (!exists || S_ISREG(status.st_mode))
        file->target = follow_links(path);
    file->fd = file->target ? open_temporary(file->target, exists ? &status : NULL)
                            : open_in_place(path, &status);
    return file->fd >= 0 || fail_to_write(file, errno, error);
}

bool output_file_finish(struct output_file *file, int failure, struct error *error)
{
    if (file->fd >= 0 && close(file->fd) != 0 && !failure)
        failure = errno;
    file->fd = -1;
    if (!failure && file->target && rename(temporary, file->target) != 0)
        failure = errno;
    if (failure && failure != EPIPE)
        return fail_to_write(file, failure, error);
    temporary[0] = '\0';
    output_file_discard(file);
    return true;
}

void output_file_discard(struct output_file *file)
{
    if (file->fd >= 0)
        close(file->fd);
    remove_temporary();
    free(file->target);
    file->target = NULL;
    file->fd = -1;
}
