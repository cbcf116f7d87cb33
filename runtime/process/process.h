/* process.h: the runtime's life in a process: start, fork and exit. */
#pragma once

/* Starts the runtime, or waits for the thread that is starting it. Libraries that are loaded later
 * are made to call `library_loaded`, where that needs doing. */
void process_start(void (*library_loaded)(void));
