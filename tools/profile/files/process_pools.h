/* process_pools.h: gives threads that shared their tables each its own number of calls. */
#pragma once
#include "profile/files/process_reader.h"

/* A thread's record, once its counts are read. */
struct thread_row {
    uint32_t row;   /* The builder's id, which several may share. */
    uint64_t calls; /* In its tables. */
    /* The last thread found to have counted there, and its part of the calls. At first, the same.
     */
    uint32_t latest_row;
    uint64_t latest_calls;
};

/* `by_ref` leads from the reference to a thread's record to its place in `rows`. */
void read_pooled_threads(const struct process_reader *reader, const struct map *by_ref,
                         struct thread_row *rows);
