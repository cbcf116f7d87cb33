/* What allocator.c offers beside malloc and its relatives. */
#pragma once
#include <stdbool.h>

bool arena_holds(const void *block);
long arena_blocks(void);
