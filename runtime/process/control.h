/* control.h: what <cprof.h> asks of the runtime. */
#pragma once
#include <stdint.h>

uint64_t control_call_seq(void);
int control_snapshot(const char *path);
int control_with_sampling(unsigned interval_us, void (*body)(void *), void *argument);
