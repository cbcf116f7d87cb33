#include "count/blocks.h"

#include "process/modules.h"
#include "process/process.h"
#include "process/thread.h"

enum { FIRST_SLOTS = 1024, GROWTH = 4, LOAD = 4 };

/* The first bucket is always empty; its blocks are kept after the last one. */
static struct block_entry **bucket_for(const struct lane *lane, uintptr_t pc)
{
    const size_t index = pc / sizeof(uintptr_t) & (lane->block_slots - 1);
    return &lane->block_buckets[index ? index : lane->block_slots];
}

static void prepend(struct block_entry **chain, struct block_entry *entry)
{
    entry->next = *chain;
    signal_fence();
    *chain = entry;
}

static void move_chain(struct block_entry **from, struct block_entry **to)
{
    while (*from) {
        struct block_entry *entry = *from;
        *from = entry->next;
        prepend(to, entry);
    }
}

/* Signals are blocked. An interrupted hook may still hold the old table or the old mask. */
static void rebuild(struct lane *lane, struct block_entry **buckets, size_t slots)
{
    struct block_entry *entry = NULL;
    move_chain(&lane->dormant_blocks, &entry);
    for (size_t i = 1; i <= lane->block_slots; i++)
        move_chain(&lane->block_buckets[i], &entry);
    lane->block_buckets = buckets;
    lane->block_slots = slots;
    for (struct block_entry *next; entry; entry = next) {
        next = entry->next;
        prepend(module_is_loaded(entry->module) ? bucket_for(lane, entry->pc)
                                                : &lane->dormant_blocks,
                entry);
    }
    lane_offer_blocks(lane);
}

void blocks_refresh(struct lane *lane)
{
    if (lane->block_slots)
        rebuild(lane, lane->block_buckets, lane->block_slots);
}

static void grow_if_crowded(struct lane *lane)
{
    if (lane->block_count * LOAD < lane->block_slots)
        return;
    const size_t slots = lane->block_slots ? lane->block_slots * GROWTH : FIRST_SLOTS;
    struct block_entry **buckets = arena_take(&lane->arena, (slots + 1) * sizeof(uintptr_t));
    if (!buckets)
        return;
    const signal_mask saved = signals_block();
    rebuild(lane, buckets, slots);
    signals_restore(saved);
}

static struct block_entry *entry_for(struct lane *lane, uintptr_t pc)
{
    struct block_entry *entry = lane->block_slots ? *bucket_for(lane, pc) : NULL;
    for (; entry; entry = entry->next)
        if (entry->pc == pc)
            return entry;
    grow_if_crowded(lane);
    struct cprof_block *block = lane->block_slots ? list_reserve(&lane->blocks, NULL) : NULL;
    entry = block ? arena_take(&lane->arena, sizeof *entry) : NULL;
    if (!entry)
        return NULL;
    *block = (struct cprof_block){.pc = pc, .pc_module = module_at(pc)};
    list_commit(&lane->blocks);
    process_saw_hooks(CPROF_HOOKS_BLOCKS);
    *entry = (struct block_entry){.pc = pc, .count = &block->count, .module = block->pc_module};
    prepend(bucket_for(lane, pc), entry);
    lane->block_count++;
    return entry;
}

void block_count(uintptr_t pc)
{
    struct lane *lane = thread_take_lane((uintptr_t)&pc);
    if (!lane)
        return;
    const struct block_entry *entry = entry_for(lane, pc);
    if (entry)
        arch_add_unsplit(entry->count, load_relaxed(&lane->step));
    else
        store_loss(CPROF_LOSS_CALLS, 1);
    lane_free(lane);
}
