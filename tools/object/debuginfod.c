#include "object/debuginfod.h"

#include "base/memory.h"
#include "base/subprocess.h"

#include <err.h>
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* A server that does not answer costs its whole timeout for each file, so one wait is enough. */
enum { PATIENCE_SECONDS = 5 };

static bool has_failed, has_given_up;

/* A new string: the path or the complaint, which follows whatever else DEBUGINFOD_* asked for. */
static char *last_line(FILE *output)
{
    char *line = NULL, *last = copy_string("");
    size_t capacity = 0;
    while (getline(&line, &capacity, output) > 0) {
        line[strcspn(line, "\n")] = '\0';
        free(last);
        last = copy_string(line);
    }
    free(line);
    return last;
}

/* A debug file can take minutes to arrive, which must not look like a hang. */
static void explain_wait(const struct subprocess *child)
{
    enum { SILENT_MS = 2000 };
    static bool has_explained;
    struct pollfd answer = {.fd = fileno(child->output), .events = POLLIN};
    if (has_explained || !isatty(STDERR_FILENO) || poll(&answer, 1, SILENT_MS) != 0)
        return;
    has_explained = true;
    warnx("waiting for debuginfod; unset DEBUGINFOD_URLS to do without it");
}

char *debuginfod_find(const char *kind, const char *build_id, const char *source_path,
                      struct error *problem)
{
    const char *urls = getenv("DEBUGINFOD_URLS");
    /* It would take anything but hex for the name of a file. */
    if (!urls || !*urls || has_given_up || !*build_id ||
        build_id[strspn(build_id, "0123456789abcdef")])
        return NULL;
    const char *const arguments[] = {"debuginfod-find", kind, build_id, source_path, NULL};
    const time_t start = time(NULL);
    struct subprocess child;
    if (!subprocess_start(&child, arguments, ERRORS_IN_OUTPUT))
        return NULL;
    explain_wait(&child);
    char *answer = last_line(child.output);
    if (subprocess_finish(&child) && *answer)
        return answer;
    if (!strstr(answer, strerror(ENOENT))) {
        has_given_up = time(NULL) - start >= PATIENCE_SECONDS;
        if (!has_failed || has_given_up)
            fail(problem, "debuginfod-find failed with DEBUGINFOD_URLS (%s)%s", answer,
                 has_given_up ? ", and was not asked again" : "");
        has_failed = true;
    }
    free(answer);
    return NULL;
}

bool is_from_debuginfod(const char *path, const char *build_id)
{
    /* The cache has a directory for each build. */
    char *directory = format_string("/%s/", build_id);
    const bool is_cached = path && strstr(path, directory);
    free(directory);
    return is_cached;
}
