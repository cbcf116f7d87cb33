#include "run/environment.h"

#include "base/memory.h"
#include "base/output.h"
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#define RUNTIME_NAME "libcprof.so.1"

/* Cuts an absolute path at its last slash. */
static void drop_last_part(char *path)
{
    char *slash = strrchr(path, '/');
    if (slash)
        *slash = '\0';
}

/* Installed, this program is in LIBDIR/cprof beside a link to the runtime, and BINDIR holds a link
 * to it. So no path is compiled in, and an installed tree can move. */
char *find_runtime(struct error *error)
{
    char *folder = realpath("/proc/self/exe", NULL);
    if (!folder)
        folder = realpath((const char *)getauxval(AT_EXECFN), NULL);
    if (!folder) {
        fail(error, "cannot tell where cprof-run is installed: %s", strerror(errno));
        return NULL;
    }
    drop_last_part(folder);
    char *library = format_string("%s/" RUNTIME_NAME, folder);
    if (access(library, R_OK) != 0) {
        drop_last_part(folder);
        char *in_build_tree = format_string("%s/lib/" RUNTIME_NAME, folder);
        fail(error, "cannot find the runtime at %s or %s; install cprof again", library,
             in_build_tree);
        free(library);
        library = access(in_build_tree, R_OK) == 0 ? copy_string(in_build_tree) : NULL;
        free(in_build_tree);
    }
    free(folder);
    return library;
}

static bool list_has(const char *list, const char *item)
{
    size_t length = strlen(item);
    for (const char *at = strstr(list, item); at; at = strstr(at + 1, item))
        if ((at == list || at[-1] == ':') && (!at[length] || at[length] == ':'))
            return true;
    return false;
}

enum list_end { AT_FRONT, AT_BACK };

static void add_to_list(const char *variable, const char *item, enum list_end end)
{
    const char *old = getenv(variable);
    if (!old || !*old) {
        setenv(variable, item, true);
    } else if (!list_has(old, item)) {
        char *list =
            end == AT_FRONT ? format_string("%s:%s", item, old) : format_string("%s:%s", old, item);
        setenv(variable, list, true);
        free(list);
    }
}

bool preload_runtime(const char *library, struct error *error)
{
    /* The loader splits LD_PRELOAD at spaces and colons, LD_LIBRARY_PATH at semicolons and colons,
     * and has no quoting. */
    bool has_space = strpbrk(library, " \t\n") != NULL;
    if (strchr(library, ':') || (has_space && strpbrk(library, ";\n")))
        return fail(error,
                    "the dynamic loader cannot preload %s, since it splits paths at colons and "
                    "semicolons; install cprof in another place, or link with -lcprof",
                    library);
    if (has_space) {
        char *folder = copy_string(library);
        drop_last_part(folder);
        add_to_list("LD_LIBRARY_PATH", folder, AT_FRONT);
        free(folder);
    }
    add_to_list("LD_PRELOAD", has_space ? RUNTIME_NAME : library, AT_BACK);

    /* gcc's ASan refuses to start unless it is loaded first, lest another library replace malloc.
     * Ours does not. Preloading ASan instead would impose it on every child. */
    add_to_list("ASAN_OPTIONS", "verify_asan_link_order=0", AT_FRONT);
    return true;
}

static bool is_absolute(const char *pattern)
{
    if (strncmp(pattern, "%q{", 3) != 0)
        return *pattern == '/';
    char *variable = format_string("%.*s", (int)strcspn(pattern + 3, "}"), pattern + 3);
    const char *value = getenv(variable);
    free(variable);
    return value && *value == '/';
}

/* So that processes which start in other directories write to the same place. */
static bool make_output_absolute(struct error *error)
{
    const char *pattern = getenv("CPROF_OUTPUT");
    if (!pattern || !*pattern)
        pattern = "cprof.out";
    if (is_absolute(pattern))
        return true;
    char *folder = getcwd(NULL, 0);
    if (!folder)
        return fail(error, "cannot find the current directory: %s; give -o an absolute path",
                    strerror(errno));
    struct output path = {0};
    for (const char *at = folder; *at; at++)
        put_repeated(&path, *at, *at == '%' ? 2 : 1);
    put_format(&path, "%s%s", folder[1] ? "/" : "", pattern);
    setenv("CPROF_OUTPUT", output_text(&path), true);
    output_free(&path);
    free(folder);
    return true;
}

static uint64_t fresh_run_id(void)
{
    uint64_t id = 0;
    if (getrandom(&id, sizeof id, GRND_NONBLOCK) == sizeof id && id)
        return id;
    struct timespec now; /* Early in boot, or in a sandbox. */
    clock_gettime(CLOCK_REALTIME, &now);
    return ((uint64_t)now.tv_sec << 30 | (uint64_t)now.tv_nsec) ^ (uint64_t)getpid() << 42;
}

bool start_run(const char *outer_output, struct error *error)
{
    if (!make_output_absolute(error))
        return false;
    const char *outer_run = getenv("CPROF_RUN"), *output = getenv("CPROF_OUTPUT");
    if (outer_run && *outer_run && outer_output && output && strcmp(outer_output, output) == 0)
        return true;
    char id[sizeof "0123456789abcdef"];
    snprintf(id, sizeof id, "%016" PRIx64, fresh_run_id());
    setenv("CPROF_RUN", id, true);
    return true;
}
