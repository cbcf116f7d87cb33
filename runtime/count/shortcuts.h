/* shortcuts.h: the fast paths in C, for machines that have none in assembly.
 *
 * Each handles a known arc under the expected caller. It returns false, having counted nothing, for
 * any other call. */
#pragma once
#include "hooks/core.h"

bool shortcut_enter(const struct hook_call *hook);
bool shortcut_exit(const struct hook_call *hook);
