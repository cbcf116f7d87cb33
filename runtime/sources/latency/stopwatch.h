/* stopwatch.h: times a thread's calls of the chosen functions, straight into the file.
 *
 * Under recursion only the outermost call is timed. One that longjmp or an exception leaves is
 * never stopped, and so stays in the file as entered but not returned. Nothing here uses a vector
 * register or errno. */
#pragma once
#include "cprof_latency.h"
#include "thread/thread.h"

enum { STOPWATCHES = 4096 };

/* Which function's calls these are. Its clones have the same. */
struct stopwatch_name {
    uint32_t number; /* Below STOPWATCHES. */
    cprof_module_id module;
    uintptr_t address;
};

/* Once, while the runtime starts. */
void stopwatches_start(void);

/* From patched code, which starts at `code`. `caller` is as it will be after the return. */
void stopwatch_enter(const struct stopwatch_name *name, uintptr_t code,
                     const struct registers *caller);
void stopwatch_leave(const struct stopwatch_name *name, const struct registers *caller);

/* From hooks that hold the thread's first lane, with the call's frame on top. `at` is where the
 * hook returns to. The hooks may take over a call that patched code has just begun. */
void stopwatch_enter_arc(const struct stopwatch_name *name, const struct cprof_arc *arc,
                         bool takes_over);
void stopwatch_leave_arc(const struct stopwatch_name *name, const struct cprof_arc *arc,
                         const struct registers *at);
