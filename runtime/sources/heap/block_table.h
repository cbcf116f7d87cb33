/* block_table.h: the blocks that are allocated now, by address. Any thread may use it. A forked
 * child's is empty. */
#pragma once
#include <stdbool.h>

#include "cprof_format.h"

struct heap_block {
    uintptr_t address;
    uint64_t size;
    cprof_ref holder;
};

enum block_result {
    BLOCK_ABSENT,
    BLOCK_FOUND,
    BLOCK_FAILED, /* For lack of memory, or of the lock. Nothing has changed. */
};

/* `depth` is the fork_depth at which the call began. If a signal handler has forked since, and this
 * is the child, the block is the parent's: it is absent, and stays so.
 *
 * If there was a block at that address, the new one takes its place and it is left in `old`. */
enum block_result block_table_put(struct heap_block block, uint32_t depth, struct heap_block *old);
enum block_result block_table_take(uintptr_t address, uint32_t depth, struct heap_block *taken);
