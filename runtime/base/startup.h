/* startup.h: lets one thread start the runtime while the others wait. pthread_once would deadlock
 * when the starting thread calls libc, and libc calls an allocator that has hooks. */
#pragma once
#include <stdbool.h>

/* Whether this copy of the runtime is the one in use. It may still be starting. */
extern bool runtime_started;

/* True for the one caller that must start the runtime, and then call startup_end. */
bool startup_begin(void);
void startup_end(void);

bool startup_is_done(void);
/* Waits if another thread is starting it. False if this one is, or if nobody has begun. */
bool startup_wait(void);
