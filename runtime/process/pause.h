/* pause.h: turns recording off and on, for the whole process. Safe in a signal handler. */
#pragma once
#include <stdbool.h>

void set_paused(bool paused);
