#include "report/destination.h"
#include "profile/files/profile_bytes.h"
#include <elf.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_file(const char *path, const struct stat *file)
{
    struct stat status;
    return path && stat(path, &status) == 0 && status.st_dev == file->st_dev &&
           status.st_ino == file->st_ino;
}

static bool is_among(const struct stat *file, const char *const *paths, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_file(paths[i], file))
            return true;
    return false;
}

static bool is_input(const struct stat *file, const struct options *options,
                     const struct profile *profile)
{
    const char *others[] = {options->since, options->diff, options->time_from};
    if (is_among(file, others, COUNT_OF(others)) ||
        is_among(file, options->paths.items, options->paths.count))
        return true;
    for (; profile; profile = profile->base)
        for (size_t i = 0; i < profile->inputs.count; i++) {
            const char *path = profile->inputs.items[i];
            if (is_file(strcmp(path, STANDARD_INPUT) == 0 ? "/dev/stdin" : path, file))
                return true;
        }
    return false;
}

static bool is_source(const struct stat *file, const struct profile *profile)
{
    const char *previous = NULL;
    for (size_t i = 0; profile && i < profile->functions.count; i++) {
        const char *path = profile->functions.items[i].file;
        if (path != previous && is_file(path, file))
            return true;
        previous = path;
    }
    return false;
}

static bool starts_with(const char *path, const char *magic)
{
    char start[CPROF_MAGIC_SIZE] = {0};
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool same = read(fd, start, sizeof start) > 0 && memcmp(start, magic, strlen(magic)) == 0;
    close(fd);
    return same;
}

bool destination_is_safe(const struct options *options, const struct profile *profile,
                         struct error *error)
{
    const char *path = options->output;
    struct stat file;
    if (!path || strcmp(path, "-") == 0 || stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return true;
    bool writes_profile = options->format->write == write_cprof;
    const char *what = NULL;
    if (starts_with(path, ELFMAG))
        what = "a program";
    else if (!options->sum && is_input(&file, options, profile))
        what = "an input";
    else if (!writes_profile && starts_with(path, CPROF_MAGIC))
        what = "a profile"; /* As when the name after -o is forgotten. */
    else if (is_source(&file, profile))
        what = "one of the program's source files";
    return !what || fail(error, "will not overwrite %s, which is %s; give -o another name%s", path,
                         what, writes_profile ? ", or add --sum to sum into a profile" : "");
}
