#include "count/lane.h"

#include "base/fork.h"
#include "base/settings.h"
#include "stack/liveness.h"

/* The kernel's signal frame alone is larger than this. */
enum { LEAST_HANDLER_DEPTH = 256 };

uint64_t lanes_generation;
static void (*generation_watcher)(void);

static struct item_list lane_list(const struct lane *lane, struct item_list list)
{
    list.thread = lane->thread;
    list.lane = lane->level;
    return list;
}

static struct fast_state first_state(struct lane *lane)
{
    return (struct fast_state){.clock = -1,
                               .slots = &blocked_slot,
                               .stack = &lane->stack,
                               .sites = &lane->sites,
                               .contexts = settings.contexts ? &lane->contexts : NULL};
}

static bool open_lane(struct lane *lane, uint32_t level, cprof_ref thread,
                      struct machine_stack *machine)
{
    *lane = (struct lane){.stack = {.fast = &lane->stack.own_fast,
                                    .own_fast = first_state(lane),
                                    .machine = machine,
                                    .interrupted = level ? &lane[-1].stack : NULL},
                          .thread = thread,
                          .level = level,
                          .fork_depth = fork_depth,
                          .generation = load_relaxed(&lanes_generation)};
    site_table_open(&lane->sites);
    lane->arcs.graph.arcs.list = lane_list(lane, ITEM_LIST(CPROF_TAG_ARC, struct cprof_arc));
    lane->blocks = lane_list(lane, ITEM_LIST(CPROF_TAG_BLOCK, struct cprof_block));
    contexts_open(&lane->contexts,
                  lane_list(lane, ITEM_LIST(CPROF_TAG_CONTEXT, struct cprof_context)));
    return stack_open(&lane->stack);
}

bool lanes_open(struct lane *lanes, cprof_ref thread, struct machine_stack *machine)
{
    return open_lane(lanes, 0, thread, machine);
}

void lanes_close(struct lane *lanes)
{
    for (struct lane *lane = lanes; lane < lanes + LANES; lane++) {
        stack_close(&lane->stack);
        site_table_close(&lane->sites);
        arena_release(&lane->arcs.arena);
        arena_release(&lane->contexts.arena);
    }
}

void lanes_attach(struct lane *lanes)
{
    lanes->seq_base = (uint64_t)(-1 - stack_clock(&lanes->stack));
    *fast_state_in_tls() = lanes->stack.own_fast;
    lanes->stack.fast = fast_state_in_tls();
}

static bool is_open(const struct lane *lane)
{
    return lane->stack.top != NULL;
}

/* Whether a signal handler has jumped out of the hook that holds the lane. */
static bool hook_was_abandoned(const struct lane *lane, uintptr_t stack_pointer)
{
    const struct address_range alternate = alternate_stack();
    const uintptr_t holder = stack_holder(&lane->stack, alternate);
    const bool handling = range_has(alternate, stack_pointer);
    if (handling != range_has(alternate, holder))
        return !handling;
    return stack_pointer + LEAST_HANDLER_DEPTH > holder;
}

static bool lane_is_stale(const struct lane *lane)
{
    return lane->generation != __atomic_load_n(&lanes_generation, __ATOMIC_SEQ_CST);
}

void lane_offer_sites(struct lane *lane)
{
    /* Either this sees a new generation, or its maker zeroes the mask after it is set here. */
    site_table_offer(&lane->sites);
    if (lane_is_stale(lane))
        store_relaxed(&lane->sites.mask, 0);
}

static void refresh(struct lane *lane)
{
    const signal_mask saved = signals_block();
    lane->generation = __atomic_load_n(&lanes_generation, __ATOMIC_SEQ_CST);
    site_table_refresh(&lane->sites);
    signals_restore(saved);
}

/* The mask makes every search fail, and the budget ends it at once. */
static void close_arcs(struct fast_state *fast)
{
    store_relaxed(&fast->slot_mask, 0);
    store_relaxed(&fast->probe_budget, 0);
}

void lane_offer_arcs(struct lane *lane)
{
    arcs_offer(&lane->arcs, lane->stack.fast);
    signal_fence(); /* A handler that comes after this closes the table itself. */
    if (load_relaxed(&lane->stack.owed))
        close_arcs(lane->stack.fast);
}

void lane_credit(struct lane *lane, uint64_t calls)
{
    struct shadow_stack *stack = &lane->stack;
    const struct frame *top = stack_top(stack);
    if (!ARCH_ADDS_TO_MEMORY || (top && !hook_reports_exits(frame_arc(top)->flags))) {
        if (!load_relaxed(&stack->owed))
            stack->owed_to = find_interrupted(stack);
        arch_add_unsplit(&stack->owed, (int64_t)calls);
        close_arcs(stack->fast);
    } else {
        arch_add_unsplit(&stack->fast->clock, -(int64_t)calls);
    }
}

/* The hook may have counted its call without moving the clock, or left its frame half done. */
static void recover(struct lane *lane)
{
    const signal_mask saved = signals_block();
    uint64_t calls = 0;
    for (struct lane *each = lane; each < lane - lane->level + LANES && is_open(each); each++) {
        const uint64_t counted = arcs_total_calls(&each->arcs);
        contexts_catch_up(&each->contexts, counted);
        calls += counted;
        if (each != lane)
            stack_pop_to(&each->stack, NULL); /* The handler's own calls. */
    }
    lane->stack.fast->clock = lane->stack.owed - 1 - (int64_t)calls;
    const struct frame *last = stack_last_open(&lane->stack);
    arcs_close_all(&lane->arcs, stack_clock(&lane->stack));
    stack_reopen(&lane->stack, last);
    lane_offer_arcs(lane);
    signals_restore(saved);
}

static void detach(struct lane *lane, bool alive)
{
    struct shadow_stack *stack = &lane->stack;
    if (stack->fast == &stack->own_fast)
        return;
    if (alive) {
        stack->own_fast = *stack->fast;
        *stack->fast = (struct fast_state){0};
    } else {
        stack->top = stack->first_segment->frames;
        stack->own_fast = first_state(lane);
        stack->own_fast.top_low = HELD_IN_C;
        stack->own_fast.holder = HOLDER_MARK;
    }
    stack->fast = &stack->own_fast;
}

void lanes_finish(struct lane *lanes, bool alive)
{
    for (struct lane *lane = lanes; lane < lanes + LANES && is_open(lane); lane++) {
        detach(lane, alive);
        /* A handler may have ended the thread in the middle of a hook. */
        const bool abandoned = stack_is_held(&lane->stack);
        stack_hold(&lane->stack, 0);
        if (abandoned)
            recover(lane);
        stack_pop_to(&lane->stack, NULL);
        lane->stack.fibre = (struct fibre){0};
        stack_collect_owed(&lane->stack);
        lane_release(lane);
    }
}

static bool open_spare(struct lane *lanes, uint32_t level)
{
    const signal_mask saved = signals_block();
    const bool open = is_open(&lanes[level]) ||
                      open_lane(&lanes[level], level, lanes->thread, lanes->stack.machine);
    signals_restore(saved);
    return open;
}

struct lane *lane_acquire(struct lane *lanes, uintptr_t stack_pointer)
{
    for (uint32_t level = 0; level < LANES; level++) {
        struct lane *lane = &lanes[level];
        if (!is_open(lane) && !open_spare(lanes, level))
            return NULL;
        const bool abandoned = stack_is_held(&lane->stack);
        if (abandoned && !hook_was_abandoned(lane, stack_pointer))
            continue;
        stack_hold(&lane->stack, stack_pointer);
        if (lanes->fork_depth != load_relaxed(&fork_depth))
            return NULL;
        if (abandoned)
            recover(lane);
        if (lane_is_stale(lane))
            refresh(lane);
        return lane;
    }
    return NULL;
}

bool lane_push(struct lane *lane, struct cprof_arc *arc, uintptr_t position,
               const struct frame *interrupted)
{
    uint64_t *context = NULL;
    if (settings.contexts) {
        context = context_enter(&lane->contexts, stack_top(&lane->stack), interrupted, arc);
        if (!context)
            return false;
        /* For the fast paths, to which the marker is the caller of a thread's first functions. */
        lane->stack.first_segment->frames[0].context = &lane->contexts.root->calls;
    }
    return stack_push(&lane->stack, arc, position, context);
}

struct lane *lane_current(struct lane *lanes)
{
    struct lane *lane = lanes;
    while (stack_is_held(&lane->stack) && lane + 1 < lanes + LANES && is_open(lane + 1) &&
           (stack_is_held(&lane[1].stack) || stack_top(&lane[1].stack)))
        lane++;
    return lane;
}

void lanes_make_stale(void)
{
    __atomic_fetch_add(&lanes_generation, 1, __ATOMIC_SEQ_CST);
    void (*watcher)(void) = __atomic_load_n(&generation_watcher, __ATOMIC_SEQ_CST);
    if (watcher)
        watcher();
}

void lanes_watch_generation(void (*watcher)(void))
{
    __atomic_store_n(&generation_watcher, watcher, __ATOMIC_SEQ_CST);
}

void lanes_close_sites(struct lane *lanes)
{
    __atomic_store_n(&lanes->sites.mask, 0, __ATOMIC_SEQ_CST);
}
