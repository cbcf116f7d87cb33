/* descriptors.h: opens files without the program seeing a descriptor.
 *
 * A number in the program's table is the program's: another thread may be about to dup2 onto it or
 * close it, or may count on open() returning it. So whatever makes a descriptor runs through
 * with_own_descriptors, and closes it again. All of this is safe in a signal handler. */
#pragma once
#include "base/system.h"
#include "base/text.h"

/* Returns `work(argument)`, which is a result or -errno; or -errno if it could not be run.
 *
 * In a process of one thread, and in a nested call, the work runs directly. Otherwise it runs on a
 * short-lived thread with a descriptor table of its own, while the caller waits. That thread has
 * the caller's TLS, but another id, name and CPU clock, and 64 KB of stack. Signals are blocked.
 * Work that returns -EMFILE may be run a second time. */
long with_own_descriptors(long (*work)(void *argument), void *argument);

/* For a caller that knows that there is no other thread, and starts none. It saves finding out. */
void run_as_only_thread(void (*work)(void));

/* Gives one of cprof's own threads an empty table for good, so that its work runs directly. It must
 * not be the last thread to exit: that one flushes the program's streams. */
bool descriptors_detach(void);

bool is_only_thread(void);

/* Returns a close-on-exec descriptor, or -errno. Only for such work. */
int file_open(const char *path, int flags);
void file_close(int file);

/* These two may be called anywhere. */

/* Reads up to size - 1 bytes and adds a NUL. Returns the length; 0 on failure. */
size_t file_read_text(const char *path, char *buffer, size_t size);
/* Calls `visit`, as work, with each line until it returns false. Returns 0 or -errno. */
long file_each_line(const char *path, bool (*visit)(struct span line, void *state), void *state);
