#include "profile/load.h"

#include "profile/analysis/diff.h"
#include "profile/files/gmon.h"
#include "profile/files/inputs.h"
#include "profile/files/merged.h"
#include "profile/files/process_file.h"

static bool read_bytes(struct builder *builder, const char *path, struct words programs,
                       struct error *error)
{
    uint8_t *bytes = NULL;
    size_t size = 0;
    bool is_locked = false;
    if (!read_profile_bytes(path, &bytes, &size, &is_locked, error))
        return false;
    builder_begin_input(builder, path);
    if (gmon_has_magic(bytes, size)) {
        const bool whole = gmon_read(builder, path, bytes, size,
                                     programs.count ? programs.items[0] : "a.out", error);
        free(bytes);
        return whole;
    }
    struct profile_file file;
    bool whole = profile_file_parse(&file, path, bytes, size, error);
    file.is_locked = is_locked;
    whole =
        whole && (file.header.kind == CPROF_FILE_MERGED ? merged_read(builder, &file, error)
                                                        : process_file_read(builder, &file, error));
    profile_file_close(&file);
    return whole;
}

/* One bad file stops the sum: a total that silently lacks a rank is a wrong number. */
static bool read_all(struct builder *builder, const struct load_options *options,
                     const struct inputs *inputs, struct words programs, struct error *error)
{
    for (size_t i = 0; i < inputs->profiles.count; i++) {
        if (!read_bytes(builder, inputs->profiles.items[i], programs, error))
            return false;
        if (options->progress)
            options->progress(i + 1, inputs->profiles.count);
    }
    return true;
}

static bool read_in_role(struct builder *builder, const struct load_options *options,
                         const char *path, enum input_role role, struct words programs,
                         struct error *error)
{
    if (!path)
        return true;
    struct inputs inputs;
    builder_set_role(builder, role);
    const bool whole = inputs_find_named(&inputs, path, error) &&
                       read_all(builder, options, &inputs, programs, error);
    inputs_free(&inputs);
    return whole;
}

static struct profile *load_sum(const struct load_options *options, const struct inputs *inputs,
                                struct words programs, struct error *error)
{
    struct builder *builder = builder_new(options, programs);
    if (!read_all(builder, options, inputs, programs, error) ||
        !read_in_role(builder, options, options->since, INPUT_SUBTRACTED, programs, error) ||
        !read_in_role(builder, options, options->time_from, INPUT_LENDS_TIME, programs, error)) {
        builder_discard(builder);
        return NULL;
    }
    struct profile *profile = builder_finish(builder, error);
    for (size_t i = 0; profile && i < programs.count; i++)
        array_push(&profile->inputs, string_intern(&profile->strings, programs.items[i]));
    return profile;
}

/* Offsets match nothing in another build, so every function would seem new or gone. */
static bool has_names(const struct profile *profile, struct error *error)
{
    for (size_t id = 0; id < profile->functions.count; id++) {
        const struct function *function = &profile->functions.items[id];
        const struct image *image =
            function->image == NO_ID ? NULL : &profile->images.items[function->image];
        if (image && image->problem && !function->has_symbol &&
            (function->calls_known || image->flags & CPROF_MODULE_PROGRAM))
            return fail(
                error,
                "%s: cannot be compared: %s. Before a rebuild, save the profile with its names: "
                "cprof-report --format cprof -o base.cprof; or name the old binary as PROGRAM",
                profile->inputs.items[0], image->problem);
    }
    return true;
}

static bool add_base(struct profile *profile, const struct load_options *options,
                     struct words programs, struct error *error)
{
    const struct load_options base_options = {.debug_dirs = options->debug_dirs,
                                              .threads = options->threads,
                                              .compared_with = profile,
                                              .no_demangle = options->no_demangle,
                                              .progress = options->progress};
    struct inputs inputs;
    struct profile *base = inputs_find_named(&inputs, options->diff, error)
                               ? load_sum(&base_options, &inputs, programs, error)
                               : NULL;
    inputs_free(&inputs);
    if (!base || !has_names(base, error) || !has_names(profile, error)) {
        profile_free(base);
        return false;
    }
    profile_set_base(profile, base);
    return true;
}

struct profile *profile_load(const struct load_options *options, struct error *error)
{
    struct inputs inputs;
    const bool found = inputs_find(&inputs, options->paths, error);
    const struct words programs = {(const char *const *)inputs.programs.items,
                                   inputs.programs.count};
    struct profile *profile = found ? load_sum(options, &inputs, programs, error) : NULL;
    if (profile && options->diff && !add_base(profile, options, programs, error)) {
        profile_free(profile);
        profile = NULL;
    }
    inputs_free(&inputs);
    return profile;
}
