#include "sources/calls/fast_path.h"

#include "base/fork.h"
#include "base/recording.h"
#include "base/settings.h"
#include "stack/machine_frame.h"
#include "thread/thread.h"

#define INLINE static inline __attribute__((always_inline))

/* A first lane, held as the assembly holds one, so that the top can stay in a register. */
struct held {
    struct lane *lane;
    struct fast_state *fast;
    struct frame *top;
};

INLINE bool hold(struct held *held, uintptr_t stack_pointer)
{
    if (!this_thread || !load_relaxed(&fork_witness.in_same_process))
        return false;
    struct lane *lane = this_thread->lanes;
    struct fast_state *fast = lane->stack.fast;
    if (load_relaxed(&fast->top) < 0)
        return false;
    store_relaxed(&fast->holder, holder_mark(stack_pointer));
    signal_fence(); /* Until here a handler may change the top. */
    *held = (struct held){lane, fast, stack_top_or_marker(&lane->stack)};
    return true;
}

INLINE void release(const struct held *held)
{
    publish(&held->fast->top, (intptr_t)held->top);
}

INLINE bool spend_budget(const struct held *held)
{
    return --held->fast->probe_budget >= 0;
}

/* The slot that has one of two keys; NULL if there is none, or the search went on too long. */
INLINE const struct slot *search(const struct held *held, const struct arc_key *call, uint64_t key,
                                 uint64_t other_key)
{
    const uint64_t mask = load_relaxed(&held->fast->slot_mask);
    const struct slot *slots = held->fast->slots;
    const struct slot *slot = &slots[(slot_home(call) & mask) / sizeof *slot];
    for (uint64_t offset = slot_overflow(call); slot->key != key && slot->key != other_key;
         offset += sizeof *slot) {
        if (!slot->target || !spend_budget(held))
            return NULL;
        slot = &slots[(offset & mask) / sizeof *slot];
    }
    return slot;
}

INLINE uint64_t key_for(const struct arc_key *call, const struct frame *top, uintptr_t position)
{
    return slot_key(call, key_factor(load_relaxed(&lanes_generation)), top, position);
}

/* The arc or copy to open; NULL if the slow path must see this call. */
INLINE struct cprof_arc *choose_arc(const struct held *held, const struct slot *slot)
{
    struct cprof_arc *arc = slot_arc(slot);
    if (slot_kind(slot) == SLOT_PLAIN)
        return arc;
    struct function_state *callee = &held->fast->functions[arc->function];
    if (slot_kind(slot) != SLOT_CHECKED)
        return copies_choose(slot_copies(slot), callee);
    if (arc_is_open(callee->latest) || !spend_budget(held))
        return NULL;
    callee->latest = arc;
    return arc;
}

/* The top frame must not be the last of its segment. */
INLINE bool push(struct held *held, const struct slot *slot, uintptr_t callee, uintptr_t position)
{
    struct cprof_arc *arc = choose_arc(held, slot);
    if (!arc)
        return false;
    struct frame *frame = held->top + 1;
    const uint64_t step = count_step();
    struct context_table *contexts = held->fast->contexts;
    if (contexts) {
        uint64_t *counter = context_find(contexts, held->top->context, arc);
        if (!counter)
            return false;
        frame->context = counter;
        context_count(contexts, counter, step);
    }
    frame->arc = arc;
    frame->fingerprint = frame_fingerprint(callee, position);
    frame->position = position;
    held->top = frame;
    signal_fence();
    const uint64_t clock = (uint64_t)load_relaxed(&held->fast->clock);
    store_relaxed(&arc->seqs, (int64_t)((uint64_t)arc->seqs + clock));
    store_relaxed(&arc->calls, arc->calls + step);
    arch_add_unsplit(&held->fast->clock, -(int64_t)step);
    return true;
}

/* Within one segment. Unlike arc_close it asks nothing: a REPEAT copy's `seqs` may be anything. */
INLINE void pop_to(struct held *held, struct frame *kept)
{
    const uint64_t clock = (uint64_t)load_relaxed(&held->fast->clock);
    for (const struct frame *frame = held->top; frame != kept; frame--)
        store_relaxed(&frame->arc->seqs, (int64_t)((uint64_t)frame->arc->seqs - clock));
    held->top = kept;
}

INLINE bool enter_instrumented(struct held *held, const struct hook_call *hook)
{
    const struct frame *caller = held->top;
    if (frame_ends_segment(caller))
        return false;
    /* Only the key tells whether the frame pointer is one, and so is the position. */
    struct arc_key call = {.pc = hook->pc, .site = hook->site, .callee = hook->callee};
    const uint64_t by_stack = key_for(&call, caller, hook->below);
    call.flags = CPROF_ARC_RECORD;
    const uint64_t by_record = ARCH_FRAME_RECORDS ? key_for(&call, caller, hook->record) : by_stack;
    const struct slot *slot = search(held, &call, by_stack, by_record);
    return slot &&
           push(held, slot, hook->callee, slot->key == by_stack ? hook->below : hook->record);
}

INLINE bool is_still_called(const struct frame *frame)
{
    const uintptr_t *record = (const uintptr_t *)frame_position(frame);
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the frame is no segment's marker. */
    return arch_plain_address(record[1]) == frame_arc(frame)->site;
}

INLINE bool enter_pg(struct held *held, const struct hook_call *hook)
{
    /* Where a record is at the bottom of its frame, one that has returned may be above the new one.
     * It is still below the caller's. A segment's marker ends the search. */
    uintptr_t returned = hook->record;
    if (ARCH_FRAME_RECORDS && hook->caller_record > returned + sizeof(uintptr_t))
        returned = hook->caller_record - sizeof(uintptr_t);
    struct frame *caller = held->top;
    while (caller->position <= returned)
        caller--;
    if (frame_ends_segment(caller))
        return false;
    const struct arc_key call = {.pc = hook->pc, .site = hook->site, .flags = CPROF_ARC_PG};
    const uint64_t key = key_for(&call, caller, hook->record);
    const struct slot *slot = search(held, &call, key, key);
    if (!slot || (slot_kind(slot) == SLOT_CALLBACK && !is_still_called(caller)))
        return false;
    pop_to(held, caller);
    return push(held, slot, hook->pc, hook->record);
}

INLINE bool enter_lean(const struct held *held, const struct hook_call *hook)
{
    const struct arc_key call = {.pc = hook->pc, .site = hook->site, .flags = CPROF_ARC_LEAN};
    const uint64_t key = key_for(&call, NULL, 0);
    const struct slot *slot = search(held, &call, key, key);
    if (slot)
        store_relaxed(&slot_arc(slot)->calls, slot_arc(slot)->calls + count_step());
    return slot != NULL;
}

bool fast_path_enter(const struct hook_call *hook)
{
    struct held held;
    if (!hold(&held, hook->below))
        return false;
    const uint16_t flags = hook_call_flags(hook, settings.lean);
    const bool counted = hook_reports_exits(flags) ? enter_instrumented(&held, hook)
                         : hook_keeps_stack(flags) ? enter_pg(&held, hook)
                                                   : enter_lean(&held, hook);
    release(&held);
    return counted;
}

bool fast_path_exit(const struct hook_call *hook)
{
    struct held held;
    if (!hold(&held, hook->below))
        return false;
    const bool is_top = !load_relaxed(&held.lane->stack.owed) &&
                        (uint32_t)held.top->fingerprint == (uint32_t)hook->callee &&
                        frame_is_near(held.top, hook->below);
    if (is_top)
        pop_to(&held, held.top - 1);
    release(&held);
    return is_top;
}
