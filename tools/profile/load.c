#include "profile/load.h"

#include "object/names.h"
#include "object/object.h"
#include "profile/analysis/diff.h"
#include "profile/files/gmon.h"
#include "profile/files/inputs.h"
#include "profile/files/merged.h"
#include "profile/files/process_parts.h"
#include "profile/transform/transform.h"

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
    whole = whole &&
            (file.header.kind == CPROF_FILE_MERGED ? merged_read(builder, &file, error)
                                                   : process_parts_read(builder, &file, error));
    profile_file_close(&file);
    return whole;
}

/* One bad file stops the sum: a total that silently lacks a rank is a wrong number. */
static struct profile *read_sum(const struct load_options *options, const struct inputs *inputs,
                                struct words programs, struct error *error)
{
    /* Timelines do not add up as samples do, so several inputs share the usual room of one. */
    enum { SHARED_MOMENTS = 1 << 16, FEWEST_MOMENTS = 8 };
    struct load_options reading = *options;
    if (options->timeline)
        reading.moments_per_input = inputs->profiles.count > 1
                                        ? FEWEST_MOMENTS + SHARED_MOMENTS / inputs->profiles.count
                                        : SIZE_MAX;
    struct builder *builder = builder_new(&reading, programs);
    for (size_t i = 0; i < inputs->profiles.count; i++) {
        if (!read_bytes(builder, inputs->profiles.items[i], programs, error)) {
            builder_discard(builder);
            return NULL;
        }
        if (options->progress)
            options->progress(i + 1, inputs->profiles.count);
    }
    return builder_finish(builder, error);
}

static struct profile *read_named(const struct load_options *options, const char *path,
                                  struct words programs, struct error *error)
{
    struct inputs inputs;
    struct profile *profile = inputs_find_named(&inputs, path, error)
                                  ? read_sum(options, &inputs, programs, error)
                                  : NULL;
    inputs_free(&inputs);
    return profile;
}

static bool may_match_a_tid(struct words globs)
{
    for (size_t i = 0; i < globs.count; i++)
        if (strchr(globs.items[i], '[') || !globs.items[i][strspn(globs.items[i], "0123456789*?")])
            return true;
    return false;
}

/* The options for a profile that --thread has yet to slice, or that --since will subtract. */
static struct load_options by_thread(const struct load_options *options, bool for_since)
{
    struct load_options detailed = *options;
    detailed.threads_apart = for_since || options->threads.count;
    detailed.calls_by_thread |= detailed.threads_apart;
    detailed.keep_tids = for_since || may_match_a_tid(options->threads);
    return detailed;
}

/* The options for every step before the slice. */
static struct load_options before_slicing(const struct load_options *options)
{
    struct load_options detailed = by_thread(options, false);
    /* Which inlined functions a stack passes through shows in its calls' lines. */
    detailed.site_lines |= options->inlines || options->time_from;
    return detailed;
}

/* Each of these frees `profile`. */
static struct profile *in_range(struct profile *profile, const struct load_options *options,
                                struct error *error)
{
    const struct time_range range = {options->from_ns, options->to_ns};
    return profile && range.to ? profile_during(profile, range, options, error) : profile;
}

static struct profile *since_snapshot(struct profile *profile, const struct load_options *options,
                                      struct words programs, struct error *error)
{
    const struct load_options reading = by_thread(options, true);
    struct profile *snapshot = read_named(&reading, options->since, programs, error);
    if (snapshot)
        return profile_subtract(profile, snapshot, options, error);
    profile_free(profile);
    return NULL;
}

static struct profile *with_other_time(struct profile *profile, const struct load_options *options,
                                       struct words programs, struct error *error)
{
    struct profile *timed =
        in_range(read_named(options, options->time_from, programs, error), options, error);
    if (timed)
        return profile_borrow_time(profile, timed, options, error);
    profile_free(profile);
    return NULL;
}

/* `newer` is NULL, or the profile that this is to be the base of. */
static struct profile *load_chosen(const struct load_options *options, const struct inputs *inputs,
                                   struct words programs, const struct profile *newer,
                                   struct error *error)
{
    const struct load_options steps = before_slicing(options);
    const struct load_options reading = by_thread(&steps, options->since);
    struct profile *profile = read_sum(&reading, inputs, programs, error);
    if (profile && options->since)
        profile = since_snapshot(profile, &steps, programs, error);
    profile = in_range(profile, &steps, error);
    if (profile && options->time_from)
        profile = with_other_time(profile, &steps, programs, error);
    if (profile && options->inlines)
        profile = profile_expand_inlines(profile, &steps, error);
    const struct slice slice = {options->threads, options->events, .events_of = newer};
    return profile ? profile_slice(profile, &slice, options, error) : NULL;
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
                                              .from_ns = options->from_ns,
                                              .to_ns = options->to_ns,
                                              .timeline = options->to_ns,
                                              .no_demangle = options->no_demangle,
                                              .inlines = options->inlines,
                                              .calls_by_thread = options->calls_by_thread,
                                              .progress = options->progress};
    struct inputs inputs;
    struct profile *base = inputs_find_named(&inputs, options->diff, error)
                               ? load_chosen(&base_options, &inputs, programs, profile, error)
                               : NULL;
    inputs_free(&inputs);
    if (!base || !has_names(base, error) || !has_names(profile, error)) {
        profile_free(base);
        return false;
    }
    profile_set_base(profile, base);
    return true;
}

static bool gave_names(const struct profile *profile, const char *program)
{
    for (; profile; profile = profile->base)
        for (size_t id = 0; id < profile->images.count; id++) {
            const struct object *object = profile->images.items[id].object;
            if (object && !strcmp(object_path(object), program))
                return true;
        }
    return false;
}

static void explain_names(struct profile *profile, const struct load_options *options,
                          struct words programs)
{
    for (size_t i = 0; i < programs.count; i++) {
        array_push(&profile->inputs, string_intern(&profile->strings, programs.items[i]));
        if (!gave_names(profile, programs.items[i]))
            profile_note(
                profile, "program-unused",
                "%s is not a build that ran in this profile, so no names were taken from it.",
                programs.items[i]);
    }
    if (!options->no_demangle && demangler_was_missed())
        profile_note(profile, "no-demangler",
                     "C++ names are left mangled: install libstdc++ to read them.");
    if (!options->no_demangle && rust_demangler_was_missed())
        profile_note(profile, "no-demangler",
                     "Rust names are left mangled: install binutils, for c++filt, to read them.");
}

static void explain_other_runs(struct profile *profile, const struct inputs *inputs)
{
    if (inputs->other_runs)
        profile_note(profile, "other-runs",
                     "This is only the run in cprof.out. Beside it, named cprof.out.*, %s %zu %s "
                     "of other runs. To sum them all, as for the ranks of one job: cprof-report "
                     "cprof.out*",
                     inputs->other_runs == 1 ? "is" : "are", inputs->other_runs,
                     inputs->other_runs == 1 ? "profile" : "profiles");
}

struct profile *profile_load(const struct load_options *options, struct error *error)
{
    struct inputs inputs;
    const bool found = inputs_find(&inputs, options->paths, error);
    const struct words programs = {(const char *const *)inputs.programs.items,
                                   inputs.programs.count};
    struct profile *profile = found ? load_chosen(options, &inputs, programs, NULL, error) : NULL;
    if (profile && options->diff && !add_base(profile, options, programs, error)) {
        profile_free(profile);
        profile = NULL;
    }
    if (profile) {
        explain_names(profile, options, programs);
        explain_other_runs(profile, &inputs);
    }
    inputs_free(&inputs);
    return profile;
}
