/* visit.h: gives a stretch of one thread's elapsed time to the place where it is now. */
#pragma once
#include "thread/thread.h"

/* Neither may run while the other does, nor while the thread's stack can be freed. */
void wall_visit(struct thread *thread, uint64_t now_ns, uint64_t elapsed);
void wall_forget(struct thread *finished);
