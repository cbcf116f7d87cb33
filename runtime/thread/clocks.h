/* clocks.h: keeps the process's elapsed and CPU times in the file up to date. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* They count from here, so that making the file is not reported as the program's time. */
void clocks_begin(void);
void clocks_update(void);
void clocks_update_at(uint64_t wall); /* With the monotonic clock already read. */

/* Call just before recording is paused or resumed. */
void clocks_update_pause(void);

/* Whether the process has slept or waited since. */
bool clocks_saw_waits(void);
