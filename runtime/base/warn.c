#include "base/warn.h"

#include <errno.h>
#include <unistd.h>

#include "base/system.h"
#include "base/text.h"

static struct stat first_stderr;

void warn_start(void)
{
    sys(SYS_fstat, STDERR_FILENO, &first_stderr);
}

static void write_quietly(const struct text *line)
{
    /* A closed pipe or a size limit must not kill the program on our account. */
    const signal_mask saved = signals_block();
    const long result = sys(SYS_write, STDERR_FILENO, line->start, line->length);
    if (result == -EPIPE || result == -EFBIG) {
        const signal_mask raised = signal_bit(result == -EPIPE ? SIGPIPE : SIGXFSZ);
        const struct timespec no_wait = {0};
        sys(SYS_rt_sigtimedwait, &raised, NULL, &no_wait, sizeof raised);
    }
    signals_restore(saved);
}

void warn_parts(const char *const *parts)
{
    struct stat now = {0};
    if (sys(SYS_fstat, STDERR_FILENO, &now) != 0 || !same_file(&now, &first_stderr))
        return;
    char buffer[640];
    struct text line = text_in(buffer, sizeof buffer);
    text_add(&line, "cprof: ");
    for (; *parts; parts++)
        text_add(&line, *parts);
    for (size_t i = 0; i < line.length; i++)
        if ((unsigned char)buffer[i] < ' ' || buffer[i] == '\177')
            buffer[i] = '?';
    buffer[line.length++] = '\n';
    write_quietly(&line);
}

const char *error_words(int error)
{
    static const struct {
        int number;
        const char *words;
    } known[] = {
        {EACCES, "permission denied"},
        {EPERM, "operation not permitted"},
        {ENOENT, "no such file or directory"},
        {ENOTDIR, "not a directory"},
        {EISDIR, "is a directory"},
        {EROFS, "read-only file system"},
        {ENOSPC, "no space left on device"},
        {EDQUOT, "disk quota exceeded"},
        {EFBIG, "file size limit reached"},
        {ENOMEM, "out of memory"},
        {EMFILE, "too many open files"},
        {ENFILE, "too many open files in the system"},
        {ENAMETOOLONG, "name too long"},
        {ELOOP, "too many symbolic links"},
        {ENODEV, "the file system cannot map files"},
        {ESTALE, "the file was moved or replaced"},
        {ESPIPE, "not a regular file"},
        {EEXIST, "no free name"},
        {EAGAIN, "a resource limit was reached"},
        {EFILTERED, "forbidden by the program's sandbox"},
        {EXFULL, "its room is used up (see CPROF_ROOM_MB)"},
        {EIO, "input/output error"},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].number == -error)
            return known[i].words;
    return "refused by the system";
}
