/* late_libraries.h: hears of the libraries that a -pg program loads.
 *
 * A library's start-up code calls the first __gmon_start__ that the loader finds. That is normally
 * the runtime's, but a -pg program has its own. */
#pragma once

/* Makes the program's symbol lead to `library_loaded`, if there is code to be patched. */
void late_libraries_watch(void (*library_loaded)(void));
