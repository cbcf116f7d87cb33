#include "sources/calls/blocks.h"

#include "base/recording.h"
#include "count/hooks_seen.h"
#include "modules/modules.h"
#include "thread/thread.h"

static uint64_t *add_counter(struct lane *lane, uintptr_t pc)
{
    struct cprof_block *block = list_reserve(&lane->blocks, NULL);
    if (!block)
        return NULL;
    *block = (struct cprof_block){.pc = pc, .pc_module = module_at(pc)};
    list_commit(&lane->blocks);
    note_hooks_seen(CPROF_HOOKS_BLOCKS);
    site_table_add(
        &lane->sites,
        (struct site_entry){.site = pc, .count = &block->count, .module = block->pc_module});
    return &block->count;
}

void block_count(uintptr_t pc)
{
    struct lane *lane = thread_acquire_lane((uintptr_t)&pc);
    if (!lane)
        return;
    uint64_t *counter = site_counter(&lane->sites, pc, 0);
    counter = counter ? counter : add_counter(lane, pc);
    if (counter)
        arch_add_unsplit(counter, count_step());
    else
        store_loss(CPROF_LOSS_CALLS, 1);
    if (!load_relaxed(&lane->sites.mask))
        lane_offer_sites(lane);
    lane_release(lane);
}
