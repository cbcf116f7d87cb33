/* borrow_time.c: --time-from. Joins the samples of an uninstrumented build to counted functions. */
#include "profile/transform/copy.h"
#include "profile/transform/counted_index.h"
#include "profile/transform/transform.h"

/* Inlined code that was not counted is part of the nearest function that was. */
static void find_counted_inlinings(struct copy *copy)
{
    const struct profile *sum = builder_profile(copy->builder);
    struct counted_index index = counted_index_make(sum);
    copy->inlined_functions = none_of(copy->from->inlinings.count);
    for (size_t id = 0; id < copy->from->inlinings.count; id++)
        copy->inlined_functions[id] =
            counted_index_find(&index, &sum->inlinings.items[copy->inlinings[id]]);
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
    times.joins_counts = true;
    find_counted_inlinings(&times);
    copy_stacks(&times);
    copy_samples(&times);
    copy_end(&times);
    return builder_finish(builder, error);
}
