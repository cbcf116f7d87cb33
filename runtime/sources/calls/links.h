/* links.h: tells each set of hooks which of its fast paths to take. */
#pragma once
#include "sources/calls/hook_abi.h"

/* A link is written to until it is removed, so its module must be sure to do that as it unloads. */
void links_add(struct hook_link *link);
void links_remove(struct hook_link *link);

/* After a pause, a resumption or a fork. */
void links_update(void);

/* Sends every exit through C from now on. The assembly compares only the function, and so would
 * close one coroutine's call when another returns from the same function. */
void links_check_exits(void);
