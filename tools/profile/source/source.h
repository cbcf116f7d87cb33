/* source.h: the text of source files, wherever they are now and however they were saved. */
#pragma once
#include "base/error.h"
#include "base/words.h"
#include "profile/profile.h"

struct source_file {
    char *path;          /* Where it was found; NULL if it was not. */
    const char *problem; /* Why not. */
    uint64_t mtime_ns;
    size_t line_count;
    char *bytes;
    struct source_line *lines;
};

/* Set the first two, and leave the rest zero. */
struct source_cache {
    struct words dirs;             /* The roots of trees that have moved. */
    const struct profile *profile; /* For what debuginfod has of its images. */
    struct string_pool paths;
    ARRAY(struct source_file *) files;
};

/* Never NULL. `path` is as the compiler recorded it. */
const struct source_file *source_open(struct source_cache *cache, const char *path);

/* In UTF-8, with tabs expanded and no line ending, but not escaped. Lines count from 1. NULL if
 * `path` is, or there is no such file or line. Valid until the cache is freed. */
const char *source_text(struct source_cache *cache, const char *path, uint32_t line);

/* Whether it was changed after the image, which may be NO_ID, was built. */
bool source_is_newer(const struct source_file *file, const struct profile *profile, uint32_t image);

void source_cache_free(struct source_cache *cache);
