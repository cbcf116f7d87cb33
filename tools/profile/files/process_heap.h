/* process_heap.h: the bytes that a process's stacks hold, now and at its peak. */
#pragma once
#include "cprof_heap.h"
#include "profile/files/process_reader.h"

/* Comes before the samples. */
void read_heap(struct process_reader *reader);

/* Adds the figures of a sample of `heap`, which has been given its place. */
void read_holder(struct process_reader *reader, const struct cprof_holder *holder,
                 struct sample place);
