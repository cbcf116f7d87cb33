#include "file/output_path.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/auxv.h>

#include "base/settings.h"
#include "base/system.h"
#include "file/disk.h"

static void expand(struct span rest, const struct output_names *names, struct text *path)
{
    while (rest.length) {
        const struct output_piece piece = parse_output_piece(&rest);
        if (piece.kind == PIECE_PID)
            text_add_number(path, names->pid);
        else if (piece.kind == PIECE_LETTER)
            text_add_span(path, piece.text);
        else
            text_add(path, piece.kind == PIECE_HOST ? names->host : names->program);
    }
}

static void make_directories(const struct text *path)
{
    for (size_t i = 1; i < path->length; i++)
        if (path->start[i] == '/') {
            path->start[i] = '\0';
            sys(SYS_mkdirat, AT_FDCWD, path->start, 0775);
            path->start[i] = '/';
        }
}

/* The profile is renamed into place, which would replace a link rather than what it leads to. */
static void follow_links(struct text *path)
{
    static char target[PATH_MAX];
    for (int hops = 0; hops < 16 && !getauxval(AT_SECURE); hops++) {
        const long length = sys(SYS_readlinkat, AT_FDCWD, path->start, target, sizeof target);
        if (length <= 0)
            return;
        text_cut(path, target[0] == '/' ? 0 : (size_t)(path_name(path->start) - path->start));
        text_add_span(path, (struct span){target, (size_t)length});
    }
}

bool output_path(const char *pattern, const struct output_names *names, struct text *path)
{
    expand(span_of(pattern), names, path);
    if (path->start[0] != '/' && names->directory[0]) {
        text_cut(path, 0);
        text_add(path, names->directory);
        text_add(path, names->directory[1] ? "/" : "");
        expand(span_of(pattern), names, path);
    }
    struct stat status;
    const bool exists = file_status(path->start, &status, 0) == 0;
    const bool has_slash = *path_name(path->start) == '\0';
    if (!has_slash && !S_ISDIR(status.st_mode)) {
        if (!exists || S_ISREG(status.st_mode))
            follow_links(path);
        return false;
    }
    text_add(path, has_slash ? "" : "/");
    if (!exists && !disk_is_out_of_sight())
        make_directories(path);
    text_add(path, DEFAULT_OUTPUT);
    return true;
}
