/* fast_path.h: the fast paths in C, for hooks that have none in assembly or whose own are closed,
 * as those of an older release are.
 *
 * Each handles a known arc under the expected caller. It returns false, having counted nothing, for
 * any other call. */
#pragma once
#include "sources/calls/hook_abi.h"

bool fast_path_enter(const struct hook_call *hook);
bool fast_path_exit(const struct hook_call *hook);
