#include "count/lane.h"

#include "count/arcs.h"
#include "count/blocks.h"
#include "count/stack.h"
#include "process/pause.h"
#include "process/thread.h"

/* The kernel's signal frame alone is larger than this. */
enum { LEAST_HANDLER_DEPTH = 256 };

static struct cprof_arc *empty_arc_bucket = &no_arc;
static struct block_entry *empty_block_bucket;
static uint64_t generation;

_Thread_local uintptr_t lane_holders[LANES] __attribute__((tls_model("initial-exec")));

static struct item_list lane_list(const struct lane *lane, struct item_list list)
{
    list.thread = lane->thread->ref;
    list.lane = lane->level;
    return list;
}

bool lane_open(struct lane *lane, struct thread *thread, uint32_t level)
{
    *lane = (struct lane){.clock = -1,
                          .arc_buckets = &empty_arc_bucket,
                          .block_buckets = &empty_block_bucket,
                          .thread = thread,
                          .level = level,
                          .generation = load_relaxed(&generation)};
    lane->arcs = lane_list(lane, ITEM_LIST(CPROF_TAG_ARC, struct cprof_arc));
    lane->blocks = lane_list(lane, ITEM_LIST(CPROF_TAG_BLOCK, struct cprof_block));
    lane->libcall_list = lane_list(lane, ITEM_LIST(CPROF_TAG_LIBCALL, struct cprof_libcall));
    pause_apply(lane);
    return stack_open(lane);
}

void lane_close(struct lane *lane)
{
    stack_close(lane);
    arena_release(&lane->arena);
}

/* Whether a signal handler has jumped out of the hook that holds the lane. */
static bool hook_was_abandoned(const struct lane *lane, uintptr_t stack_pointer)
{
    const uintptr_t holder = lane_holders[lane->level];
    const struct stretch alternate = alternate_stack();
    const bool handling = stretch_has(alternate, stack_pointer);
    if (handling != stretch_has(alternate, holder))
        return !handling;
    return stack_pointer + LEAST_HANDLER_DEPTH > holder;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes it. */
void lane_set_mask(const struct lane *lane, uint64_t *mask, size_t slots)
{
    /* Either this sees a new generation, or its maker zeroes the mask after it is set here. */
    __atomic_store_n(mask, (slots - 1) * sizeof(uintptr_t), __ATOMIC_SEQ_CST);
    if (lane->generation != __atomic_load_n(&generation, __ATOMIC_SEQ_CST))
        store_relaxed(mask, 0);
}

static void lane_refresh(struct lane *lane)
{
    const signal_mask saved = signals_block();
    lane->generation = __atomic_load_n(&generation, __ATOMIC_SEQ_CST);
    arcs_refresh(lane);
    blocks_refresh(lane);
    signals_restore(saved);
}

static void reopen_tables(struct lane *lane)
{
    if (lane->generation != load_relaxed(&generation))
        lane_refresh(lane);
    if (lane->arc_slots && !load_relaxed(&lane->arc_mask) && !load_relaxed(&lane->owed))
        lane_set_mask(lane, &lane->arc_mask, lane->arc_slots);
    if (lane->block_slots && !load_relaxed(&lane->block_mask))
        lane_set_mask(lane, &lane->block_mask, lane->block_slots);
}

void lane_credit(struct lane *lane, uint64_t calls)
{
    const struct frame *top = stack_top(lane);
    if (top && top->arc->flags & CPROF_ARC_PG) {
        arch_add_unsplit(&lane->owed, (int64_t)calls);
        lane_retire(lane);
    } else {
        arch_add_unsplit(&lane->clock, -(int64_t)calls);
    }
}

/* The hook may have counted its call without moving the clock, or left its frame half done. */
static void recover(struct lane *lane)
{
    const signal_mask saved = signals_block();
    uint64_t calls = 0;
    for (struct lane *each = lane; each < lane->thread->lanes + LANES && each->top; each++) {
        calls += arcs_total_calls(each);
        if (each != lane)
            stack_pop_to(each, NULL); /* The handler's own calls. */
    }
    lane->clock = lane->owed - 1 - (int64_t)calls;
    stack_drop_closed(lane);
    signals_restore(saved);
}

static bool open_spare(struct lane *lane, struct thread *thread, uint32_t level)
{
    const signal_mask saved = signals_block();
    const bool open = lane->top || lane_open(lane, thread, level);
    signals_restore(saved);
    return open;
}

struct lane *lane_take(struct thread *thread, uintptr_t stack_pointer)
{
    for (uint32_t level = 0; level < LANES; level++) {
        struct lane *lane = &thread->lanes[level];
        if (!lane->top && !open_spare(lane, thread, level))
            return NULL;
        const bool abandoned = lane_is_busy(lane);
        if (abandoned && !hook_was_abandoned(lane, stack_pointer))
            continue;
        lane_hold(lane, stack_pointer);
        if (abandoned)
            recover(lane);
        reopen_tables(lane);
        return lane;
    }
    return NULL;
}

struct lane *lane_current(struct thread *thread)
{
    struct lane *lane = thread->lanes;
    while (lane_is_busy(lane) && lane + 1 < thread->lanes + LANES && lane[1].top &&
           (lane_is_busy(lane + 1) || stack_top(lane + 1)))
        lane++;
    return lane;
}

void lane_retire(struct lane *lane)
{
    __atomic_store_n(&lane->arc_mask, 0, __ATOMIC_SEQ_CST);
    __atomic_store_n(&lane->block_mask, 0, __ATOMIC_SEQ_CST);
}

void lanes_invalidate(void)
{
    __atomic_fetch_add(&generation, 1, __ATOMIC_SEQ_CST);
    for (struct thread *thread = threads_first(); thread; thread = thread->next)
        lane_retire(thread->lanes);
}
