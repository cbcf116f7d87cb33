/* images.c: finds the very build of each image that ran, and says when it cannot. */
#include "base/path.h"
#include "object/object.h"
#include "profile/builder/builder_state.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool has_build_id(const struct elf_file *elf, const char *hex)
{
    /* The runtime keeps only the start of an unusually long one. */
    const size_t size =
        elf->build_id.size < CPROF_BUILD_ID_MAX ? elf->build_id.size : CPROF_BUILD_ID_MAX;
    char own[2 * CPROF_BUILD_ID_MAX + 1] = "";
    for (size_t i = 0; i < size; i++)
        snprintf(own + 2 * i, 3, "%02x", elf->build_id.data[i]);
    return strcmp(own, hex) == 0;
}

/* Copying a file changes its time, so one that the user names needs only its name and size. */
static bool is_same_build(const struct image *image, const struct object *object, bool is_named)
{
    const struct elf_file *elf = object_elf(object);
    if (*image->build_id)
        return has_build_id(elf, image->build_id);
    if (!image->file_size)
        return !is_named;
    if (elf->size != image->file_size)
        return false;
    return elf->mtime_ns == image->file_mtime_ns ||
           (is_named && !strcmp(last_component(object_path(object)), image->name) &&
            access(image->path, F_OK) != 0);
}

static struct object *open_build(const struct builder *builder, const struct image *image,
                                 const char *path, bool is_named, struct error *error)
{
    const struct words dirs = builder->options->debug_dirs;
    struct object *object = object_open(path, (struct debug_dirs){dirs.items, dirs.count}, error);
    if (!object || is_same_build(image, object, is_named))
        return object;
    object_close(object);
    fail(error, "%s has been rebuilt or changed since the run", path);
    return NULL;
}

/* A library that moved with its program lies beside it. */
static struct object *open_named(const struct builder *builder, const struct image *image,
                                 const char *program)
{
    struct error ignored;
    struct object *object = open_build(builder, image, program, true, &ignored);
    if (object || !*image->build_id)
        return object;
    const int directory_length = (int)(last_component(program) - program);
    char *beside = format_string("%.*s%s", directory_length, program, image->name);
    object = open_build(builder, image, beside, true, &ignored);
    free(beside);
    return object;
}

/* Without a build-id to search by, only the same path or name below a --debug-dir will do. */
static struct object *open_moved(const struct builder *builder, const struct image *image,
                                 struct error *server_problem)
{
    const struct words dirs = builder->options->debug_dirs;
    if (*image->build_id)
        return object_find(image->build_id, image->path,
                           (struct debug_dirs){dirs.items, dirs.count}, server_problem);
    struct object *object = NULL;
    for (size_t i = 0; i < 2 * dirs.count && !object; i++) {
        char *path = format_string("%s/%s", dirs.items[i / 2], i % 2 ? image->name : image->path);
        struct error ignored;
        object = open_build(builder, image, path, true, &ignored);
        free(path);
    }
    return object;
}

/* A file may be reached by many paths, and its symbols should be read once. */
static bool share_object(struct builder *builder, struct image *image)
{
    struct stat status;
    if (stat(object_path(image->object), &status) != 0)
        return false;
    const uint32_t id = (uint32_t)builder->profile->images.count;
    const uint32_t first =
        map_intern(&builder->images_by_file, status.st_ino, (uint32_t)status.st_dev, id);
    if (first == id)
        return false;
    object_close(image->object);
    image->object = builder->profile->images.items[first].object;
    return true;
}

/* Of the images without a file, the vDSO can be had while the kernel is the one that ran. */
static struct object *open_vdso(const struct image *image)
{
    struct object *object = *image->build_id ? object_of_own_vdso() : NULL;
    if (!object || has_build_id(object_elf(object), image->build_id))
        return object;
    object_close(object);
    return NULL;
}

static void find_object(struct builder *builder, struct image *image, struct image_state *state)
{
    if (image->flags & CPROF_MODULE_NO_FILE) {
        image->object = open_vdso(image);
        array_push(&builder->profile->objects, image->object);
        return;
    }
    for (size_t i = 0; i < builder->programs.count && !image->object; i++)
        image->object = open_named(builder, image, builder->programs.items[i]);
    struct error error;
    if (!image->object)
        image->object = open_build(builder, image, image->path, false, &error);
    struct error server = {0};
    if (!image->object)
        image->object = open_moved(builder, image, &server);
    if (!image->object)
        state->problem =
            format_string("%s%s%s", error.message, *server.message ? ", and " : "", server.message);
    else if (!share_object(builder, image))
        array_push(&builder->profile->objects, image->object);
}

/* Returns the number of images so far for a new one, which the caller adds. */
static uint32_t image_id(struct builder *builder, const struct image *image)
{
    struct profile *profile = builder->profile;
    const char *build_id = image->build_id ? image->build_id : "";
    /* The loader names a library by its link, and the kernel by the file that that leads to. */
    char *resolved = realpath(image->path, NULL);
    const char *path = resolved ? resolved : image->path;
    char *key = *build_id ? format_string("%s %s", build_id, path)
                          : format_string("%" PRIu64 "@%" PRIu64 " %s", image->file_size,
                                          image->file_mtime_ns, path);
    const uint32_t id = map_intern(&builder->image_ids, string_id(&builder->keys, key, strlen(key)),
                                   0, (uint32_t)profile->images.count);
    free(key);
    free(resolved);
    return id;
}

static struct image described(struct builder *builder, const struct image *image)
{
    return (struct image){
        .path = builder_text(builder, image->path),
        .name = builder_text(builder, last_component(image->path)),
        .build_id = builder_text(builder, image->build_id ? image->build_id : ""),
        .file_size = image->file_size,
        .file_mtime_ns = image->file_mtime_ns,
        .flags = image->flags,
    };
}

uint32_t builder_image(struct builder *builder, const struct image *image)
{
    struct profile *profile = builder->profile;
    const uint32_t id = image_id(builder, image);
    if (id == profile->images.count) {
        struct image added = described(builder, image);
        struct image_state state = {0};
        find_object(builder, &added, &state);
        array_push(&profile->images, added);
        array_push(&builder->images, state);
    }
    builder->images.items[id].last_input = profile->inputs.count;
    return id;
}

uint32_t builder_borrow_image(struct builder *builder, const struct image *image)
{
    struct profile *profile = builder->profile;
    const uint32_t id = image_id(builder, image);
    if (id == profile->images.count) {
        struct image added = described(builder, image);
        added.object = image->object;
        array_push(&profile->images, added);
        array_push(&builder->images, (struct image_state){0});
    }
    if (image->problem)
        profile->images.items[id].problem = builder_text(builder, image->problem);
    builder->images.items[id].last_input = profile->inputs.count;
    return id;
}

uint32_t builder_perf_map(struct builder *builder, const char *path)
{
    struct image image = {.path = path, .flags = CPROF_MODULE_NO_FILE};
    if (!(image.object = object_of_perf_map(path)))
        return NO_ID;
    array_push(&builder->profile->objects, image.object);
    return builder_borrow_image(builder, &image);
}

struct words builder_debug_dirs(const struct builder *builder)
{
    return builder->options->debug_dirs;
}

static void explain_image(struct profile *profile, struct image *image,
                          const struct image_state *state)
{
    if (state->problem) {
        image->problem = string_intern(&profile->strings, state->problem);
        profile_note(profile, strstr(state->problem, "rebuilt") ? "image-changed" : "image-missing",
                     "%s, so its functions have offsets for names. Run the program again, name the "
                     "binary that ran (cprof-report BINARY PROFILE), or give --debug-dir a tree "
                     "that holds it. To keep a profile past a rebuild, first save it with --format "
                     "cprof -o FILE.",
                     state->problem);
    }
    if (!image->object)
        return;
    const char *problem = object_debug_problem(image->object);
    if (problem)
        profile_note(profile, "debug-info", "Some names or source lines of %s are missing: %s.",
                     image->path, problem);
}

/* One note for all, since most programs use several of the system's libraries. */
static void explain_stripped(struct builder *builder)
{
    enum { MOST_NAMED = 4 };
    const struct image *images = builder->profile->images.items;
    ARRAY(const char *) paths = {0};
    for (size_t id = 0; id < builder->profile->images.count; id++)
        if (builder->images.items[id].was_searched && builder->images.items[id].lacked_symbol &&
            images[id].object && object_is_stripped(images[id].object))
            array_push(&paths, images[id].path);
    char *list = NULL;
    for (size_t i = 0; i < paths.count && i <= MOST_NAMED; i++) {
        const char *separator = !i ? "" : i + 1 == paths.count ? " and " : ", ";
        char *longer = i == MOST_NAMED && i + 1 < paths.count
                           ? format_string("%s and %zu others", list, paths.count - i)
                           : format_string("%s%s%s", list ? list : "", separator, paths.items[i]);
        free(list);
        list = longer;
    }
    if (list)
        profile_note(builder->profile, "stripped",
                     "%s %s stripped, so only exported functions have names; others are shown by "
                     "file and offset. Name an unstripped copy, give --debug-dir a tree with debug "
                     "files, or set DEBUGINFOD_URLS.",
                     list, paths.count == 1 ? "is" : "are");
    free(list);
    array_free(&paths);
}

void explain_images(struct builder *builder)
{
    struct profile *profile = builder->profile;
    for (size_t id = 0; id < profile->images.count; id++)
        if (builder->images.items[id].was_searched)
            explain_image(profile, &profile->images.items[id], &builder->images.items[id]);
    explain_stripped(builder);
}
