/* wall.h: samples elapsed time from a thread of our own, which reads the others' shadow stacks. No
 * signal is sent, so no sleep is cut short. */
#pragma once
#include <stdbool.h>

/* Does nothing unless `wall` is wanted and the thread is yet to start. */
void wall_start(void);
void wall_saw_stacks(void);
/* Keeps the sampler away from all threads' stacks and tables, or lets it back. */
void wall_exclude(bool excluded);
/* In a forked child. */
void wall_forget(void);

void *wall_thread(void *unused);
