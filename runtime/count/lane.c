#include "count/lane.h"

#include "count/blocks.h"
#include "count/liveness.h"
#include "count/stack.h"
#include "count/tallies.h"
#include "process/pause.h"
#include "process/thread.h"

/* The kernel's signal frame alone is larger than this. */
enum { LEAST_HANDLER_DEPTH = 256 };

static const struct cprof_slot empty_slot;
static struct block_entry *empty_block_bucket;
static uint64_t generation;

void lane_attach(struct lane *lane)
{
    *words_in_tls() = lane->own_words;
    lane->words = words_in_tls();
}

static struct item_list lane_list(const struct lane *lane, struct item_list list)
{
    list.thread = lane->thread->ref;
    list.lane = lane->level;
    return list;
}

bool lane_open(struct lane *lane, struct thread *thread, uint32_t level)
{
    *lane = (struct lane){.words = &lane->own_words,
                          .own_words = {.clock = -1, .slots = &empty_slot, .lane = lane},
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

static uintptr_t holder_on(const struct lane *lane, struct stretch alternate)
{
    struct machine_stack *own = &lane->thread->machine_stack;
    const uintptr_t on_own = words_holder_near(lane->words, own->known.end);
    const uintptr_t on_alternate = words_holder_near(lane->words, alternate.start);
    if (machine_stack_has(own, on_own))
        return on_own;
    return stretch_has(alternate, on_alternate) ? on_alternate
                                                : words_holder_near(lane->words, (uintptr_t)&own);
}

uintptr_t lane_holder(const struct lane *lane)
{
    return holder_on(lane, (struct stretch){0, 0});
}

/* Whether a signal handler has jumped out of the hook that holds the lane. */
static bool hook_was_abandoned(const struct lane *lane, uintptr_t stack_pointer)
{
    const struct stretch alternate = alternate_stack();
    const uintptr_t holder = holder_on(lane, alternate);
    const bool handling = stretch_has(alternate, stack_pointer);
    if (handling != stretch_has(alternate, holder))
        return !handling;
    return stack_pointer + LEAST_HANDLER_DEPTH > holder;
}

bool lane_is_stale(const struct lane *lane)
{
    return lane->generation != __atomic_load_n(&generation, __ATOMIC_SEQ_CST);
}

void lane_offer_blocks(struct lane *lane)
{
    /* Either this sees a new generation, or its maker zeroes the mask after it is set here. */
    __atomic_store_n(&lane->block_mask, (lane->block_slots - 1) * sizeof(uintptr_t),
                     __ATOMIC_SEQ_CST);
    if (lane_is_stale(lane))
        store_relaxed(&lane->block_mask, 0);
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
    if (lane_is_stale(lane))
        lane_refresh(lane);
    if (!load_relaxed(&lane->words->slot_mask))
        tallies_offer(lane);
    if (lane->block_slots && !load_relaxed(&lane->block_mask))
        lane_offer_blocks(lane);
}

void lane_credit(struct lane *lane, uint64_t calls)
{
    const struct frame *top = stack_top(lane);
    if (top && frame_arc(top)->flags & CPROF_ARC_PG) {
        if (!load_relaxed(&lane->owed))
            lane->owed_to = find_running(lane, lane_holder(lane), 0);
        arch_add_unsplit(&lane->owed, (int64_t)calls);
        store_relaxed(&lane->words->slot_mask, 0);
    } else {
        arch_add_unsplit(&lane->words->clock, -(int64_t)calls);
    }
}

/* The hook may have counted its call without moving the clock, or left its frame half done. */
static void recover(struct lane *lane)
{
    const signal_mask saved = signals_block();
    uint64_t calls = 0;
    for (struct lane *each = lane; each < lane->thread->lanes + LANES && each->top; each++) {
        calls += tallies_total_calls(each);
        if (each != lane)
            stack_pop_to(each, NULL); /* The handler's own calls. */
    }
    lane->words->clock = lane->owed - 1 - (int64_t)calls;
    stack_repair(lane);
    signals_restore(saved);
}

static void detach(struct lane *lane, bool alive)
{
    if (lane->words == &lane->own_words)
        return;
    if (alive) {
        lane->own_words = *lane->words;
        *lane->words = (struct lane_words){0};
    } else {
        lane->top = lane->first_segment->frames;
        lane->own_words = (struct lane_words){
            .top_low = HELD_IN_C, .holder = HOLDER_MARK, .slots = &empty_slot, .lane = lane};
    }
    lane->words = &lane->own_words;
}

void lanes_finish(struct thread *thread, bool alive)
{
    for (struct lane *lane = thread->lanes; lane < thread->lanes + LANES && lane->top; lane++) {
        detach(lane, alive);
        /* A handler may have ended the thread in the middle of a hook. */
        const bool abandoned = lane_is_busy(lane);
        lane_hold(lane, 0);
        if (abandoned)
            recover(lane);
        stack_pop_to(lane, NULL);
        lane_collect(lane);
        lane_free(lane);
    }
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
        if (thread != this_thread)
            return NULL;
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

void lanes_invalidate(void)
{
    __atomic_fetch_add(&generation, 1, __ATOMIC_SEQ_CST);
    for (struct thread *thread = threads_first(); thread; thread = thread->next) {
        __atomic_store_n(&thread->lanes->block_mask, 0, __ATOMIC_SEQ_CST);
        tallies_dismiss_all(thread->lanes);
    }
}
