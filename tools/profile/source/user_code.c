#include "profile/source/user_code.h"

#include "object/object.h"

#include <fnmatch.h>

static bool matches_any(const char *text, const char *const *globs)
{
    while (*globs && fnmatch(*globs, text, 0) != 0)
        globs++;
    return *globs != NULL;
}

bool is_system_header(const char *file)
{
    static const char *const globs[] = {"/usr/include/*", "/usr/*/include/*", "*/include/c++/*",
                                        NULL};
    return file && matches_any(file, globs);
}

bool is_system_library(const struct image *image)
{
    static const char *const libraries[] = {
        "/lib/*",     "/lib64/*",        "/usr/lib/*",   "/usr/lib64/*", "/usr/*-linux-*/lib*",
        "*/libc.so*", "*/libstdc++.so*", "*/libc++.so*", "*vdso*",       NULL};
    return !(image->flags & CPROF_MODULE_PROGRAM) && matches_any(image->path, libraries);
}

bool is_system_function(const struct profile *profile, const struct function *function)
{
    static const char *const reserved[] = {"_[!Z]*", "_ZNSt*", "pthread_*",
                                           "sem_*",  "*sleep", NULL};
    if (function->image == NO_ID)
        return true;
    const struct image *image = &profile->images.items[function->image];
    if (!(image->flags & CPROF_MODULE_PROGRAM))
        return is_system_library(image);
    /* In a static program, the C library is what has no source. */
    if (function->file || !image->object || object_elf(image->object)->interpreter)
        return false;
    return object_has_debug_info(image->object) || matches_any(function->symbol, reserved);
}

struct location users_line(const struct profile *profile, uint32_t function, uint32_t location)
{
    struct location outer = profile->locations.items[location];
    if (function == NO_ID || is_system_header(profile->functions.items[function].file))
        return outer;
    while (is_system_header(outer.file) && outer.inlining != NO_ID) {
        const struct inlining *inlining = &profile->inlinings.items[outer.inlining];
        outer.file = inlining->call_file;
        outer.line = inlining->call_line;
        outer.inlining = inlining->outer;
    }
    return is_system_header(outer.file) ? profile->locations.items[location] : outer;
}
