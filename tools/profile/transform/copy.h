/* copy.h: feeds a finished profile to a builder again. Every transform is a choice of these steps,
 * with its own idea of what some rows become. */
#pragma once
#include "profile/builder/builder.h"

/* Each array gives, by id in `from`, the id in the builder. NO_ID leaves a row out, with all that
 * refers to it. */
struct copy {
    struct builder *builder;
    struct profile *from;
    uint32_t *images, *functions, *inlinings, *locations;
    uint32_t *processes, *threads, *sites, *frames;
    uint32_t events[PROFILE_EVENTS_MAX];
    bool negates; /* Every figure goes in with a minus sign. */
};

static inline uint32_t copied(const uint32_t *ids, uint32_t id)
{
    return id == NO_ID ? NO_ID : ids[id];
}

/* Copies the inputs' names, the notes, images, functions and locations. All else starts left out.
 */
struct copy copy_begin(struct builder *builder, struct profile *from);

/* Frees `from`. */
void copy_end(struct copy *copy);

void copy_processes(struct copy *copy);
void copy_thread(struct copy *copy, uint32_t id);

/* `event` is one of `from`'s, recorded or missing. */
void copy_event(struct copy *copy, const struct event *event);

/* Every process and thread; every event. */
void copy_run(struct copy *copy);
void copy_events(struct copy *copy);

/* The sites and frames as they are. */
void copy_stacks(struct copy *copy);

/* Calls, call_seqs and counted facts, after threads and stacks. */
void copy_counts(struct copy *copy);

/* A sample in the builder's ids; its thread or event may be NO_ID. */
struct sample copied_sample(const struct copy *copy, const struct sample *sample);

/* Overhead and sampled facts: all that sampling gave, but the samples themselves. */
void copy_beside_samples(struct copy *copy);

/* Both. Those of threads that are left out still count towards their events' totals. */
void copy_samples(struct copy *copy);
