/* wall.h: samples elapsed time from a thread of our own, which reads the others' stacks. No signal
 * is sent, so no system call is interrupted. */
#pragma once
#include "base/bpf.h"

/* Does nothing unless `wall` is wanted and the thread is yet to start. */
void wall_start(void);

/* For a seccomp filter that is about to be installed. The second waits until the threads are gone,
 * and returns whether there were any. */
bool wall_can_run_under(const struct bpf_program *program);
bool wall_stop(void);

/* Where both of its threads begin, so that they can be told from the program's. */
void *wall_thread(void *sampler);
