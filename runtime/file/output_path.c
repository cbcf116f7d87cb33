#include "file/output_path.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/auxv.h>

#include "base/system.h"
#include "base/warn.h"

static bool add_variable(struct span *rest, struct text *pattern)
{
    if (!span_skip(rest, "{"))
        return false;
    const size_t before = rest->length;
    const struct span name = span_split(rest, '}');
    if (name.length == 0 || name.length == before)
        return false;
    const char *value = environment_value(name);
    if (!value) {
        char buffer[128];
        struct text shown = text_in(buffer, sizeof buffer);
        text_add_span(&shown, name);
        warn("CPROF_OUTPUT uses ", buffer, ", which is not set; it is left out of the name");
    }
    for (; value && *value; value++)
        text_add_span(pattern, *value == '%' ? span_of("%%") : (struct span){value, 1});
    return true;
}

bool output_pattern_read(struct span given, struct text *pattern)
{
    for (;;) {
        const size_t before = given.length;
        const struct span literal = span_split(&given, '%');
        text_add_span(pattern, literal);
        if (literal.length == before)
            return !pattern->overflowed;
        if (span_skip(&given, "p") || span_skip(&given, "h") || span_skip(&given, "e") ||
            span_skip(&given, "%"))
            text_add_span(pattern, (struct span){given.start - 2, 2});
        else if (!span_skip(&given, "q") || !add_variable(&given, pattern))
            return false;
    }
}

static void expand(struct span rest, const struct output_names *names, struct text *path)
{
    while (rest.length) {
        text_add_span(path, span_split(&rest, '%'));
        if (span_skip(&rest, "p"))
            text_add_number(path, names->pid);
        else if (span_skip(&rest, "h"))
            text_add(path, names->host);
        else if (span_skip(&rest, "e"))
            text_add(path, names->program);
        else if (span_skip(&rest, "%"))
            text_add(path, "%");
    }
}

static void make_directories(const struct text *path)
{
    for (size_t i = 1; i < path->length; i++)
        if (path->start[i] == '/') {
            path->start[i] = '\0';
            sys(SYS_mkdirat, AT_FDCWD, path->start, 0777);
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
    if (!exists)
        make_directories(path);
    text_add(path, DEFAULT_OUTPUT);
    return true;
}
