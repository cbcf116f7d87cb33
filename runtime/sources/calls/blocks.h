/* blocks.h: counts basic blocks, for -fsanitize-coverage=trace-pc. */
#pragma once
#include <stdint.h>

void block_count(uintptr_t pc);
