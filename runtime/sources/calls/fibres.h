/* fibres.h: gives each coroutine its own callers.
 *
 * The shadow stack holds the calls on the thread's own stack and, above them, those of the
 * coroutine that is running. The others' are parked here until their turn comes, in any thread. No
 * switch is seen as it happens: the next hook finds that it is on another stack. */
#pragma once
#include "count/lane.h"

/* For the holder of a thread's first lane. `base` is as in struct fibre. */
void fibre_switch(struct lane *lane, uintptr_t base);
