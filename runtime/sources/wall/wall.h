/* wall.h: samples elapsed time from a thread of our own, which reads the others' shadow stacks. No
 * signal is sent, so no sleep is cut short. */
#pragma once
#include <stdbool.h>

/* Does nothing unless `wall` is wanted and the thread is yet to start. */
void wall_start(void);

void *wall_thread(void *unused);
