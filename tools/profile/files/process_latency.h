/* process_latency.h: the timed calls of a process's file. */
#pragma once
#include "profile/files/process_reader.h"

/* Which functions were chosen, and which globs chose none. */
void read_latency_choices(struct process_reader *reader);

/* Call once the thread's stacks are read. */
void read_thread_latencies(struct process_reader *reader, const struct thread_records *records);
