/* borrow_time.c: --time-from. Joins the samples of an uninstrumented build to counted functions. */
#include "profile/transform/copy.h"
#include "profile/transform/counted_index.h"
#include "profile/transform/transform.h"

/* Inlined code that had no hooks is part of the nearest function that had. */
static uint32_t owner_of(struct counted_index *index, uint32_t host, uint32_t location)
{
    const struct profile *profile = index->profile;
    uint32_t inlining = location == NO_ID ? NO_ID : profile->locations.items[location].inlining;
    for (; inlining != NO_ID; inlining = profile->inlinings.items[inlining].outer) {
        const uint32_t counted = counted_index_find(index, &profile->inlinings.items[inlining]);
        if (counted != NO_ID)
            return counted;
    }
    return host;
}

static void copy_timed_samples(struct copy *copy)
{
    const struct profile *timed = copy->from;
    struct counted_index index = counted_index_make(builder_profile(copy->builder));
    for (size_t id = 0; id < timed->frames.count; id++)
        copy->frames[id] = builder_frame(copy->builder, NO_ID,
                                         copy->functions[timed->frames.items[id].function], NO_ID);
    for (size_t i = 0; i < timed->samples.count; i++) {
        struct sample sample = copied_sample(copy, &timed->samples.items[i]);
        const uint32_t host = index.profile->frames.items[sample.frame].function;
        sample.frame =
            builder_frame(copy->builder, NO_ID, owner_of(&index, host, sample.location), NO_ID);
        builder_sample(copy->builder, &sample);
    }
    copy_beside_samples(copy);
    counted_index_free(&index);
}

struct profile *profile_borrow_time(struct profile *counted, struct profile *timed,
                                    const struct load_options *options, struct error *error)
{
    struct builder *builder = builder_new(options, (struct words){0});
    struct copy counts = copy_begin(builder, counted);
    copy_run(&counts);
    copy_stacks(&counts);
    copy_counts(&counts);
    copy_end(&counts);

    for (size_t id = 0; id < timed->processes.count; id++)
        timed->processes.items[id].lends_time = true;
    for (size_t id = 0; id < timed->threads.count; id++) {
        timed->threads.items[id].calls = 0;
        timed->threads.items[id].calls_known = false;
    }
    for (size_t id = 0; id < timed->functions.count; id++)
        timed->functions.items[id].calls_inexact = false;
    struct copy times = copy_begin(builder, timed);
    copy_run(&times);
    copy_events(&times);
    copy_timed_samples(&times);
    copy_end(&times);
    return builder_finish(builder, error);
}
