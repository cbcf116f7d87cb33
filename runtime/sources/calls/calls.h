/* calls.h: what the hooks do, in full. Those in assembly repeat only the commonest case. */
#pragma once
#include "sources/calls/hook_abi.h"

void call_enter(const struct hook_call *hook);
void call_exit(const struct hook_call *hook);

/* The thread is about to longjmp to a function with this stack pointer. */
void calls_jump_to(uintptr_t sp);
