/* blocks.h: counts basic blocks, for -fsanitize-coverage=trace-pc. */
#pragma once
#include "count/lane.h"

void block_count(uintptr_t pc);

/* Sets aside the blocks of unloaded modules. */
void blocks_refresh(struct lane *lane);
