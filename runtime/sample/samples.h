/* samples.h: adds samples to the file, each with its stack. Equal samples share an item. */
#pragma once
#include "sample/known_stacks.h"

/* One writer at a time, so a thread has one for each way of being sampled. */
struct sample_table {
    struct walker walker;
    struct index items;
    struct known_stacks known_stacks;
    struct item_list list;
    const struct cprof_sample *latest; /* Of `cpu`, for another thread to read. */
};

enum sample_writer { SAMPLES_OF_SIGNALS, SAMPLES_OF_CALLS, SAMPLES_OF_WALL, SAMPLE_WRITERS };

void samples_reset(struct sample_table *table, cprof_ref thread);

/* The calling thread's stack. `shadow` is its current lane's.
 *
 * The first is for a call that has reached cprof: `caller` is as it will be after the return. The
 * second is for where a signal interrupted it; `pc` may be a little earlier than the context's. A
 * place in cprof's own code has the flag CPROF_SAMPLE_OVERHEAD, and no stack. */
struct stack_place stack_of_call(struct sample_table *table, const struct shadow_stack *shadow,
                                 const struct registers *caller);
struct stack_place stack_of_signal(struct sample_table *table, const struct shadow_stack *shadow,
                                   const ucontext_t *context, uintptr_t pc);

struct sample {
    struct stack_place place;
    enum cprof_event_kind event;
    uint64_t value;
    uint64_t detail; /* The item's `site`. */
};

/* Adds a hit and the value to the sample's item, and returns that; its reference is its `self`.
 * NULL if there was no room, which is counted as a loss. */
struct cprof_sample *samples_add(struct sample_table *table, const struct sample *sample);

/* stack_of_call and samples_add for the `heap` event, at less cost. */
struct cprof_sample *samples_add_allocation(struct sample_table *table,
                                            const struct shadow_stack *shadow,
                                            const struct registers *caller, uint64_t bytes);
