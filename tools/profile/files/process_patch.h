/* process_patch.h: the calls that CPROF_COUNT counted, and the images that it left alone. */
#pragma once
#include "profile/files/process_reader.h"

/* Marks the counted modules, and notes the others. Call before any function is looked up. */
void read_patched_modules(struct process_reader *reader);

/* Adds to the thread that was added last. */
void read_thread_patched_calls(struct process_reader *reader, const struct thread_records *records);
