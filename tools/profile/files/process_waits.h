/* process_waits.h: what a blocked sample waited in, and for what. */
#pragma once
#include "profile/files/process_reader.h"

void read_wait(struct process_reader *reader, const struct cprof_sample *stored,
               const struct sample *sample);
