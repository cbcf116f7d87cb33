/* expand_inlines.c: --inlines. */
#include "profile/transform/copy.h"
#include "profile/transform/counted_index.h"
#include "profile/transform/transform.h"

/* An inlining's copies and its function's own code, if it has any, are one function. */
static uint32_t function_of(const struct copy *copy, struct counted_index *index, uint32_t id,
                            uint32_t image)
{
    const struct inlining *inlined = &index->profile->inlinings.items[copy->inlinings[id]];
    const uint32_t counted = counted_index_find(index, inlined);
    if (counted != NO_ID)
        return counted;
    return builder_function(copy->builder, &(struct function){.symbol = inlined->symbol,
                                                              .file = inlined->file,
                                                              .line = inlined->line,
                                                              .image = image,
                                                              .has_symbol = true});
}

static void give_inlinings_functions(struct copy *copy)
{
    const struct profile *from = copy->from;
    for (size_t id = 0; id < from->functions.count; id++)
        if (from->functions.items[id].seqs_known)
            builder_hooked(copy->builder, copy->functions[id]);
    struct counted_index index = counted_index_make(builder_profile(copy->builder));
    copy->inlined_functions = none_of(from->inlinings.count);
    for (size_t i = 0; i < from->locations.count; i++) {
        const struct location *location = &from->locations.items[i];
        for (uint32_t id = location->inlining; id != NO_ID && copy->inlined_functions[id] == NO_ID;
             id = from->inlinings.items[id].outer)
            copy->inlined_functions[id] =
                function_of(copy, &index, id, copy->images[location->image]);
    }
    counted_index_free(&index);
}

static bool has_source_lines(const struct profile *profile)
{
    for (size_t i = 0; i < profile->locations.count; i++)
        if (profile->locations.items[i].file &&
            profile->images.items[profile->locations.items[i].image].flags & CPROF_MODULE_PROGRAM)
            return true;
    return !profile->samples.count;
}

struct profile *profile_expand_inlines(struct profile *profile, const struct load_options *options,
                                       struct error *error)
{
    struct builder *builder = builder_new(options, (struct words){0});
    struct copy copy = copy_begin(builder, profile);
    if (!has_source_lines(profile))
        profile_note(builder_profile(builder), "no-inlines",
                     "--inlines finds inlined functions only where there is debug information, and "
                     "the program's sampled code has none. Build it with -g, or see --debug-dir.");
    give_inlinings_functions(&copy);
    copy_run(&copy);
    copy_events(&copy);
    copy_stacks(&copy);
    copy_counts(&copy);
    copy_samples(&copy);
    copy_end(&copy);
    return builder_finish(builder, error);
}
