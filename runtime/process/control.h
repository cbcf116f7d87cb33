/* control.h: what <cprof.h> asks of the runtime. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

void control_set_paused(bool paused);
uint64_t control_call_seq(void);
int control_snapshot(const char *path);
int control_with_sampling(unsigned interval_us, void (*body)(void *), void *argument);

/* In a forked child: other threads' calls of cprof_with_sampling will never end. */
void control_forget(void);
