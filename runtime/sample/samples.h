/* samples.h: adds samples to the file, with their stacks in a tree that only samples grow. */
#pragma once
#include "count/lane.h"

/* One writer at a time, so a thread has one for its signal handler, one for its allocator, and one
 * for the wall sampler. */
struct sample_table {
    enum frame_mark mark; /* How it marks the frames it has seen; MARK_NONE from another thread. */
    struct arena arena;
    struct index nodes, samples;
    struct item_list node_list, sample_list;
};

struct sample {
    uintptr_t pc, site;
    struct frame *top; /* May be NULL. */
    const struct lane *lane;
    enum cprof_event_kind event;
    uint8_t flags;
    uint64_t value;
};

void samples_reset(struct sample_table *table, cprof_ref thread, enum frame_mark mark);

void samples_add(struct sample_table *table, const struct sample *sample);
