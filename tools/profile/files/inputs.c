#include "profile/files/inputs.h"

#include "base/path.h"
#include "object/inflate.h"
#include "profile/files/file.h"
#include "profile/files/gmon_records.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFAULT_PROFILE "cprof.out"
#define GPROF_PROFILE "gmon.out"

struct file_start {
    struct cprof_file_header header;
    struct cprof_record record;
    struct cprof_process process;
    size_t size;
};

/* Of a regular file only: reading would use up a pipe. */
static struct file_start peek(const char *path)
{
    struct file_start start = {0};
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return start;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return start;
    const ssize_t got = read(descriptor, &start, offsetof(struct file_start, size));
    start.size = got > 0 ? (size_t)got : 0;
    close(descriptor);
    return start;
}

static bool is_profile(const struct file_start *start)
{
    return profile_has_magic(start->header.magic, start->size);
}

static int compare_names(const struct dirent **first, const struct dirent **second)
{
    return strverscmp((*first)->d_name, (*second)->d_name);
}

/* False for the copy that gzip -k leaves beside a profile, which would count it twice. */
static bool is_gzipped_profile(const char *path)
{
    const char *suffix = strrchr(last_component(path), '.');
    char *original = format_string("%.*s", suffix ? (int)(suffix - path) : 0, path);
    const bool is_copy = suffix && strcmp(suffix, ".gz") == 0 && access(original, F_OK) == 0;
    free(original);
    uint8_t *bytes = NULL;
    size_t size = 0;
    bool is_locked;
    struct error ignored;
    /* One that cannot be decompressed may be a profile, and the user must hear of it. */
    const bool belongs =
        !is_copy && (!read_profile_bytes(path, &bytes, &size, &is_locked, &ignored) ||
                     profile_has_magic(bytes, size) || gmon_has_magic(bytes, size));
    free(bytes);
    return belongs;
}

/* Logs and the like may lie among the profiles, but one that is empty or damaged must be named. */
static bool belongs(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    const struct file_start start = peek(path);
    if (gzip_has_magic((struct bytes){start.header.magic, start.size}))
        return is_gzipped_profile(path);
    const char *name = last_component(path);
    return is_profile(&start) || gmon_has_magic(start.header.magic, start.size) ||
           (!start.size && name[0] != '.') ||
           !strncmp(name, DEFAULT_PROFILE, strlen(DEFAULT_PROFILE));
}

/* Whether a file beside the default profile is of its run. Counts those of other runs. */
static bool is_sibling(struct inputs *inputs, const char *name, const struct cprof_file_header *run)
{
    if (strncmp(name, DEFAULT_PROFILE ".", sizeof DEFAULT_PROFILE) != 0)
        return false;
    const struct file_start start = peek(name);
    if (!is_profile(&start) || start.header.kind != CPROF_FILE_PROCESS ||
        start.process.state == CPROF_STATE_SNAPSHOT)
        return false;
    inputs->other_runs += start.header.run_id != run->run_id;
    return start.header.run_id == run->run_id;
}

/* With `run`, only the default profile's siblings from that run. */
static bool add_directory(struct inputs *inputs, const char *directory,
                          const struct cprof_file_header *run, struct error *error)
{
    struct dirent **entries = NULL;
    const int count = scandir(directory, &entries, NULL, compare_names);
    if (count < 0)
        return fail(error, "%s: %s", directory, strerror(errno));
    const char *slash = *last_component(directory) ? "/" : "";
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        char *path = run ? copy_string(name) : format_string("%s%s%s", directory, slash, name);
        if (run ? is_sibling(inputs, path, run) : belongs(path))
            array_push(&inputs->profiles, path);
        else
            free(path);
        free(entries[i]);
    }
    free((void *)entries);
    return true;
}

static bool add_path(struct inputs *inputs, const char *path, struct error *error)
{
    if (strcmp(path, "-") == 0) {
        array_push(&inputs->profiles, copy_string(STANDARD_INPUT));
        return true;
    }
    struct stat status;
    if (stat(path, &status) != 0)
        return fail(error, "%s: %s; name a profile that a run left, or a directory of them", path,
                    strerror(errno));
    if (S_ISDIR(status.st_mode)) {
        const size_t before = inputs->profiles.count;
        return add_directory(inputs, path, NULL, error) &&
               (inputs->profiles.count > before ||
                fail(error, "%s: no profiles in this directory; set CPROF_OUTPUT to it and rerun",
                     path));
    }
    const struct file_start start = peek(path);
    if (elf_has_magic(start.header.magic, start.size))
        array_push(&inputs->programs, copy_string(path));
    else
        array_push(&inputs->profiles, copy_string(path));
    return true;
}

static bool add_default(struct inputs *inputs, struct error *error)
{
    struct stat status;
    if (stat(DEFAULT_PROFILE, &status) != 0) {
        const int cause = errno;
        if (access(GPROF_PROFILE, F_OK) == 0)
            return add_path(inputs, GPROF_PROFILE, error);
        return fail(error,
                    DEFAULT_PROFILE ": %s. Run a program that is linked with -lcprof, or run one "
                                    "under cprof-run, or name a profile",
                    strerror(cause));
    }
    if (S_ISDIR(status.st_mode))
        return add_path(inputs, DEFAULT_PROFILE, error);
    array_push(&inputs->profiles, copy_string(DEFAULT_PROFILE));
    const struct file_start start = peek(DEFAULT_PROFILE);
    if (!is_profile(&start) || start.header.kind != CPROF_FILE_PROCESS)
        return true;
    return add_directory(inputs, ".", &start.header, error);
}

bool inputs_find(struct inputs *inputs, struct words paths, struct error *error)
{
    *inputs = (struct inputs){0};
    for (size_t i = 0; i < paths.count; i++)
        if (!add_path(inputs, paths.items[i], error))
            return false;
    return inputs->profiles.count || add_default(inputs, error);
}

bool inputs_find_named(struct inputs *inputs, const char *path, struct error *error)
{
    *inputs = (struct inputs){0};
    return add_path(inputs, path, error) &&
           (inputs->profiles.count ||
            fail(error, "%s: a program, not a profile; name the cprof.out that its run left",
                 path));
}

void inputs_free(struct inputs *inputs)
{
    for (size_t i = 0; i < inputs->profiles.count; i++)
        free(inputs->profiles.items[i]);
    for (size_t i = 0; i < inputs->programs.count; i++)
        free(inputs->programs.items[i]);
    free((void *)inputs->profiles.items);
    free((void *)inputs->programs.items);
    *inputs = (struct inputs){0};
}
