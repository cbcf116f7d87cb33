/* explain_uncounted.c: notices when part of the user's own code was built without hooks, as when a
 * build system gives the flag to a program but not to its libraries. */
#include "base/number_text.h"
#include "base/path.h"
#include "object/object.h"
#include "profile/builder/builder_state.h"

#include <string.h>

static const double least_percent = 5;

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool is_of_system(const char *path)
{
    return starts_with(path, "/usr/lib") || starts_with(path, "/usr/include/") ||
           starts_with(path, "/usr/local/lib") || starts_with(path, "/lib");
}

/* Of code without debug information: whether its image is the user's, and holds no C library. */
static bool is_own_image(const struct image *image, const struct map *counted_images, uint32_t id)
{
    const struct elf_file *elf = image->object ? object_elf(image->object) : NULL;
    return map_get(counted_images, id, 0) != NO_ID && elf &&
           (elf->interpreter || !(image->flags & CPROF_MODULE_PROGRAM));
}

/* What has hooks. A function without them in such a file was left out on purpose. */
struct counted_code {
    struct map files, images;
};

static bool was_overlooked(const struct profile *profile, const struct function *function,
                           const struct counted_code *counted)
{
    if (function->calls_known || !function->has_symbol || function->image == NO_ID)
        return false;
    const struct image *image = &profile->images.items[function->image];
    if (is_of_system(image->path) || image->flags & (CPROF_MODULE_RUNTIME | CPROF_MODULE_NO_FILE))
        return false;
    if (!function->file)
        return is_own_image(image, &counted->images, function->image) &&
               !strchr(function->symbol, '@') && !strstr(function->name, "std::");
    /* A header's functions are built with the flags of whichever file includes it. */
    const char *suffix = strrchr(last_component(function->file), '.');
    return function->file[0] == '/' && !is_of_system(function->file) && suffix &&
           suffix[1] != 'h' && map_get(&counted->files, (uintptr_t)function->file, 0) == NO_ID;
}

void explain_uncounted(struct profile *profile)
{
    const uint32_t cpu = profile_event(profile, "cpu"), hooks = profile->summary.hooks;
    if (cpu == NO_ID || profile->summary.time_is_borrowed ||
        !(hooks & (CPROF_HOOKS_INSTRUMENT | CPROF_HOOKS_PG | CPROF_HOOKS_PG_LEAN)))
        return;
    struct counted_code counted = {0};
    for (size_t id = 0; id < profile->functions.count; id++) {
        const struct function *function = &profile->functions.items[id];
        if (function->calls_known) {
            map_intern(&counted.files, (uintptr_t)function->file, 0, 0);
            map_intern(&counted.images, function->image, 0, 0);
        }
    }
    if (!counted.images.count)
        return;
    const struct function *largest = NULL;
    uint64_t sum = 0, most = 0;
    for (size_t id = 0; id < profile->functions.count; id++) {
        const struct function *function = &profile->functions.items[id];
        const uint64_t self = profile_amount(profile, function->self, cpu).value;
        if (!self || !was_overlooked(profile, function, &counted))
            continue;
        sum += self;
        largest = self > most ? function : largest;
        most = self > most ? self : most;
    }
    map_free(&counted.files);
    map_free(&counted.images);
    const double percent = event_percent(&profile->events.items[cpu], sum);
    if (largest && percent >= least_percent)
        profile_note(
            profile, "uncounted-code",
            "%s of the time is in code that was built without hooks, such as %.200s in %s, so "
            "its calls are not counted. A program's libraries need %s too; in CMake, put "
            "link_libraries(%s) before all targets.",
            percent_text(percent / 100).text, largest->name,
            largest->file ? last_component(largest->file)
                          : profile->images.items[largest->image].name,
            hooks & CPROF_HOOKS_INSTRUMENT ? "-finstrument-functions" : "-pg",
            hooks & CPROF_HOOKS_INSTRUMENT ? "cprof::cprof" : "cprof::pg");
}
