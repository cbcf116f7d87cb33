#include "file/draft.h"

#include <fcntl.h>
#include <limits.h>

#include "base/descriptors.h"

static char name_buffer[PATH_MAX];

static struct text directory_of(const char *path)
{
    struct text name = text_in(name_buffer, sizeof name_buffer);
    text_add_span(&name, (struct span){path, (size_t)(path_name(path) - path)});
    text_add(&name, ".");
    return name;
}

static const char *hidden_name(const char *path)
{
    struct text name = directory_of(path);
    text_add(&name, "cprof-");
    text_add_number(&name, random_u64());
    return name.overflowed ? NULL : name.start;
}

long draft_create(struct draft *draft, const char *path, bool named)
{
    *draft = (struct draft){.file = -1};
    struct stat status;
    if (file_status(path, &status, 0) == 0 && !S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? -EISDIR : -ESPIPE;
    const char *name = named ? hidden_name(path) : directory_of(path).start;
    const int file =
        name ? file_open(name, O_RDWR | (named ? O_CREAT | O_EXCL : O_TMPFILE)) : -ENAMETOOLONG;
    if (file < 0)
        return file;
    *draft = (struct draft){file, named ? name : NULL};
    return 0;
}

static long link_descriptor(int file, const char *path)
{
    /* Older kernels allow this only to root. */
    const long result = sys(SYS_linkat, file, "", AT_FDCWD, path, AT_EMPTY_PATH);
    if (result == 0 || result == -EEXIST)
        return result;
    char buffer[48];
    struct text link = text_in(buffer, sizeof buffer);
    text_add(&link, "/proc/thread-self/fd/");
    text_add_number(&link, (uint64_t)file);
    return sys(SYS_linkat, AT_FDCWD, buffer, AT_FDCWD, path, AT_SYMLINK_FOLLOW);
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

long draft_publish(struct draft *draft, const char *path)
{
    const long result =
        draft->name ? move_if_absent(draft->name, path) : link_descriptor(draft->file, path);
    if (result == 0)
        draft->name = NULL;
    return result;
}

long draft_replace(struct draft *draft, const char *path)
{
    if (!draft->name) {
        const char *name = hidden_name(path);
        const long linked = name ? link_descriptor(draft->file, name) : -ENAMETOOLONG;
        if (linked != 0)
            return linked;
        draft->name = name;
    }
    const long result = move(draft->name, path);
    if (result == 0)
        draft->name = NULL;
    return result;
}

void draft_discard(struct draft *draft)
{
    if (draft->name)
        sys(SYS_unlinkat, AT_FDCWD, draft->name, 0);
    draft->name = NULL;
}
