/* process_timeline.h: turns a process's timeline into moments. Its entries name sample items, so
 * they are gathered first, told what each item became, and then given to the builder. */
#pragma once
#include "cprof_sampling.h"
#include "profile/builder/builder.h"
#include "profile/files/file.h"

struct process_timeline {
    uint32_t level;
    ARRAY(struct cprof_moment) entries; /* By item. */
    ARRAY(struct timed_item) timed;
    struct map stream_ids;
    ARRAY(struct stream_sums) streams;
};

/* Thins the timeline further if it has more than `most` entries. With 0, it keeps none. */
struct process_timeline timeline_gather(const struct profile_file *file, size_t most);

/* For every sample item, and each event that it counts for. The frame of overhead is NO_ID. */
void timeline_see_sample(struct process_timeline *timeline, cprof_ref item,
                         const struct sample *sample);

/* Frees the timeline. */
void timeline_finish(struct process_timeline *timeline, struct builder *builder, uint32_t process);
