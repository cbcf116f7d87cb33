/* imports.h: puts the runtime between a module and the functions it imports, for `heap` and
 * CPROF_LIBCALLS. It edits the loader's tables rather than exporting malloc, so it costs nothing
 * when off and works whichever library the allocator is in. */
#pragma once

/* These two run only from constructors, so the loader keeps them from overlapping. */
void imports_start(void (*library_loaded)(void));
void imports_redirect_new(void);

/* Counts, as losses, modules that were loaded without our hearing of it. */
void imports_audit(void);
