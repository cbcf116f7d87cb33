/* wall.h: samples elapsed time from a thread of our own, which reads the others' stacks. No signal
 * is sent, so no system call is interrupted. */
#pragma once

/* Does nothing unless `wall` is wanted and the thread is yet to start. */
void wall_start(void);

/* Where both of its threads begin, so that they can be told from the program's. */
void *wall_thread(void *sampler);
