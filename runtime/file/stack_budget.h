/* stack_budget.h: the room, CPROF_STACKS_MB, that all trees of stacks in a process share. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* For an item in the file and its share of an index. False if there is no room left. */
bool stack_budget_take(uint64_t bytes);
