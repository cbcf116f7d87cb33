/* signal_stack.h: a stack of cprof's own in each thread, on which samples are taken.
 *
 * The kernel saves several kilobytes of registers before a handler starts, on the thread's
 * sigaltstack if it has one. So ours is installed there, unseen by the program, unless the program
 * has one that is large enough for those registers. The handler's work is done on ours either way.
 */
#pragma once
#include "sources/timers/signals.h"

/* For the calling thread. `spare` is NULL, or the stack of a thread that is gone. Returns the
 * thread's stack; NULL without memory. */
uint8_t *signal_stack_adopt(uint8_t *spare);

/* sigaltstack as the program sees it. Returns 0 or -errno. */
int signal_stack_change(const stack_t *stack, stack_t *old);

/* From a handler that has all signals blocked: runs `action` on the thread's stack. */
void signal_stack_run(int number, siginfo_t *info, void *context, signal_action *action);
