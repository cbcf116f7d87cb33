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
    /* By inlining, the function whose frame it becomes, or NO_ID if it stays part of its host. NULL
     * if they all do. The copy frees it. */
    uint32_t *inlined_functions;
    uint32_t *inlined_calls; /* By inlining: the location of its call, once there is one. */
    bool joins_counts; /* The builder has another run's arcs, which may skip frames of these stacks.
                        */
    bool negates;      /* Every figure goes in with a minus sign. */
};

/* A new array of `count` times NO_ID. */
static inline uint32_t *none_of(size_t count)
{
    return memset(allocate(count, sizeof(uint32_t)), 0xff, count * sizeof(uint32_t));
}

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

/* The sites and frames, with frames added for `inlined_functions`. */
void copy_stacks(struct copy *copy);

/* Calls, call_seqs and counted facts, after threads and stacks. */
void copy_counts(struct copy *copy);

/* Samples, overhead and sampled facts. Samples of threads that are left out still count towards
 * their events' totals. */
void copy_samples(struct copy *copy);
