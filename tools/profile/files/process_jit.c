/* process_jit.c: names generated code, from the process's perf-PID.map. */
#include "base/path.h"
#include "object/debug_tree.h"
#include "object/object.h"
#include "profile/files/process_reader.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

/* File times are coarse, and a runtime may finish its map as it exits. */
enum { EARLY_SECONDS = 2, LATE_SECONDS = 60 };

enum map_place { IN_TMP, BESIDE_PROFILE, IN_DEBUG_DIR };

/* Process ids are used again, and anyone can write to /tmp. NULL if the map can be believed. */
static const char *doubt_about(const struct cprof_process *process, const struct stat *map,
                               enum map_place place)
{
    const uint64_t written = (uint64_t)map->st_mtime;
    const uint64_t ended = (process->start_ns + process->wall_ns) / NS_PER_SECOND;
    if (place != IN_DEBUG_DIR && written + EARLY_SECONDS < process->start_ns / NS_PER_SECOND)
        return "is older than the run";
    if (place == IN_TMP && process->state == CPROF_STATE_EXITED && written > ended + LATE_SECONDS)
        return "was written after the run";
    if (place == IN_TMP && map->st_uid != 0 && map->st_uid != geteuid() && geteuid() != 0)
        return "belongs to another user";
    return NULL;
}

/* Takes over `path`, which may be NULL. */
static void try_map(const struct process_reader *reader, char *path, enum map_place place)
{
    struct stat status;
    if (path && reader->jit->image == NO_ID && stat(path, &status) == 0 &&
        S_ISREG(status.st_mode)) {
        const char *doubt = doubt_about(&reader->process, &status, place);
        if (doubt)
            profile_note(builder_profile(reader->builder), "jit-map",
                         "%s %s, so no names were taken from it. If it is this process's, give its "
                         "directory to --debug-dir.",
                         path, doubt);
        else
            reader->jit->image = builder_perf_map(reader->builder, path);
    }
    free(path);
}

static bool lies_in_tmp(const char *directory)
{
    struct stat own, tmp;
    return stat(*directory ? directory : ".", &own) == 0 && stat("/tmp", &tmp) == 0 &&
           own.st_dev == tmp.st_dev && own.st_ino == tmp.st_ino;
}

static void find_map(const struct process_reader *reader)
{
    char *name = format_string("perf-%" PRIu32 ".map", reader->process.pid);
    const struct words dirs = builder_debug_dirs(reader->builder);
    for (size_t i = 0; i < dirs.count && reader->jit->image == NO_ID; i++) {
        const char *found = debug_tree_find(dirs.items[i], name, 0);
        try_map(reader, found ? copy_string(found) : NULL, IN_DEBUG_DIR);
    }
    const char *profile = reader->file->path;
    char *directory = format_string("%.*s", (int)(last_component(profile) - profile), profile);
    if (!lies_in_tmp(directory))
        try_map(reader, format_string("%s%s", directory, name), BESIDE_PROFILE);
    try_map(reader, format_string("/tmp/%s", name), IN_TMP);
    free(directory);
    free(name);
}

uint32_t jit_image_at(const struct process_reader *reader, uint64_t address)
{
    struct jit_code *jit = reader->jit;
    /* An arc without a caller has address 0, and one less than that is looked up. */
    if (address == 0 || address == UINT64_MAX)
        return NO_ID;
    if (!jit->was_sought) {
        *jit = (struct jit_code){.was_sought = true, .image = NO_ID};
        find_map(reader);
    }
    if (jit->image == NO_ID)
        return NO_ID;
    struct object *map = builder_profile(reader->builder)->images.items[jit->image].object;
    return object_symbol_at(map, address) ? jit->image : NO_ID;
}
