/* pause.h: turns recording off and on, for the whole process. Safe in a signal handler.
 *
 * The hooks go on keeping the shadow stack during a pause; they only add 0 instead of 1. */
#pragma once
#include "count/lane.h"

void pause_start(bool forked);
bool is_paused(void);
void set_paused(bool paused);

/* Gives a lane the current setting. */
void pause_apply(struct lane *lane);

/* Writes the CPU time spent paused to the file. */
void pause_update_time(void);
