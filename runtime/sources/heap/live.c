#include "sources/heap/live.h"

#include "sources/heap/history.h"
#include "sources/heap/peak.h"

static struct cprof_heap unrecorded;
static struct cprof_heap *stored = &unrecorded;

void live_begin(void)
{
    struct item_list list = ITEM_LIST(CPROF_TAG_HEAP, struct cprof_heap);
    struct cprof_heap *item = list_reserve(&list, NULL);
    if (item)
        list_commit(&list);
    unrecorded.level_count = 0;
    stored = item ? item : &unrecorded;
    peak_begin(&stored->peak);
    history_begin(stored);
}

/* A peak copies nothing. Each holder saves its own figure when it first changes afterwards. */
static void save_peak(struct cprof_holder *holder)
{
    const uint64_t peak = peak_number();
    uint64_t saved_peak = load_published(&holder->peak);
    if (saved_peak >= peak)
        return;
    /* Read before the claim: threads that lose it go straight on to change `live`. */
    const uint64_t live = load_published(&holder->live);
    uint64_t at_peak = load_published(&holder->at_peak);
    while (!__atomic_compare_exchange_n(&holder->peak, &saved_peak, peak, false, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE))
        if (saved_peak >= peak)
            return;
    /* Unless this thread was so slow that a later peak's figure is there by now. */
    __atomic_compare_exchange_n(&holder->at_peak, &at_peak, live, false, __ATOMIC_RELEASE,
                                __ATOMIC_RELAXED);
}

static void change(struct cprof_holder *holder, uint64_t amount)
{
    save_peak(holder);
    __atomic_fetch_add(&holder->live, amount, __ATOMIC_RELEASE);
}

static void discharge(struct thread *thread, struct cprof_holder *holder, uint64_t bytes)
{
    history_catch_up();
    peak_freeing(thread, bytes);
    change(holder, 0 - bytes);
}

/* NULL in a child that a handler has just forked, whose file the reference is not into. */
static struct cprof_holder *holder_of(const struct heap_block *block, uint32_t depth)
{
    struct cprof_holder *holder = (struct cprof_holder *)(uintptr_t)store_item(block->holder);
    signal_fence();
    return depth == load_relaxed(&fork_depth) ? holder : NULL;
}

void live_add(struct thread *thread, struct cprof_holder *holder, uintptr_t address, uint64_t bytes)
{
    const uint32_t depth = thread->lanes->fork_depth;
    struct heap_block old;
    const enum block_result result =
        block_table_put((struct heap_block){address, bytes, holder->sample.self}, depth, &old);
    if (result == BLOCK_FAILED) {
        add_relaxed(&stored->unfollowed, 1);
        return;
    }
    struct cprof_holder *old_holder = result == BLOCK_FOUND ? holder_of(&old, depth) : NULL;
    if (old_holder) {
        add_relaxed(&stored->unseen_frees, 1);
        discharge(thread, old_holder, old.size);
    }
    history_catch_up();
    change(holder, bytes);
    peak_allocated(thread, bytes);
}

bool live_take(uintptr_t address, struct taken_block *taken)
{
    taken->fork_depth = load_relaxed(&fork_depth);
    const enum block_result result = block_table_take(address, taken->fork_depth, &taken->block);
    if (result == BLOCK_FAILED)
        add_relaxed(&stored->unfollowed, 1);
    return result == BLOCK_FOUND;
}

void live_release(const struct taken_block *taken)
{
    struct thread *thread = thread_current();
    /* While a lane is held, a sample counts as overhead, even one that falls in the vDSO. */
    const struct lane *lane = thread ? lane_acquire(thread->lanes, (uintptr_t)taken) : NULL;
    struct cprof_holder *holder = holder_of(&taken->block, taken->fork_depth);
    if (holder && thread)
        discharge(thread, holder, taken->block.size);
    else if (holder)
        change(holder, 0 - taken->block.size);
    if (lane)
        lane_release(lane);
}

void live_put_back(const struct taken_block *taken)
{
    struct heap_block old;
    if (block_table_put(taken->block, taken->fork_depth, &old) == BLOCK_FAILED)
        add_relaxed(&stored->unfollowed, 1);
}
