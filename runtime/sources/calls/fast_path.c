#include "sources/calls/fast_path.h"

#include "base/fork.h"
#include "base/recording.h"
#include "base/settings.h"
#include "count/slot_table.h"
#include "stack/shadow_stack.h"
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

/* The hash's first slot; NULL while the table is closed. */
INLINE struct cprof_slot *first_slot(const struct held *held, uint64_t hash)
{
    const uint64_t mask = load_relaxed(&held->fast->slot_mask), offset = hash & mask;
    struct cprof_slot *slots = (struct cprof_slot *)(uintptr_t)held->fast->slots;
    return mask ? &slots[offset ? offset / sizeof *slots : 1] : NULL;
}

INLINE struct cprof_slot *next_slot(const struct held *held, struct cprof_slot *slot)
{
    return slot->tally.arc && --held->fast->probe_budget >= 0 ? slot + 1 : NULL;
}

/* The top frame must not be the last of its segment. */
INLINE bool push(struct held *held, struct cprof_slot *slot, bool may_recurse, uintptr_t callee,
                 uintptr_t position)
{
    struct cprof_tally *tally = &slot->tally;
    if (may_recurse) {
        struct cprof_arc *variant = arc_variant(held->lane, tally->arc);
        if (!variant)
            return false;
        tally = variant == tally->arc ? tally : &variant->tally;
        variant->runtime_activity->latest = tally;
    }
    struct frame *frame = held->top + 1;
    frame->tally = tally;
    frame->fingerprint = frame_fingerprint(callee, position);
    frame->position = position;
    held->top = frame;
    signal_fence();
    const uint64_t step = count_step();
    store_relaxed(&tally->seqs,
                  (int64_t)((uint64_t)tally->seqs + (uint64_t)load_relaxed(&held->fast->clock)));
    store_relaxed(&tally->calls, tally->calls + step);
    arch_add_unsplit(&held->fast->clock, -(int64_t)step);
    return true;
}

/* Within one segment. Unlike tally_close it leaves the arc unread, which may not be in the cache.
 */
INLINE void pop_to(struct held *held, struct frame *kept)
{
    const uint64_t clock = (uint64_t)load_relaxed(&held->fast->clock);
    for (const struct frame *frame = held->top; frame != kept; frame--)
        store_relaxed(&frame->tally->seqs, (int64_t)((uint64_t)frame->tally->seqs - clock));
    held->top = kept;
}

INLINE bool enter_instrumented(struct held *held, const struct hook_call *hook)
{
    const struct frame *caller = held->top;
    if (frame_ends_segment(caller))
        return false;
    /* Only the key tells whether the frame pointer is one, and so is the position. */
    const uint64_t hash = slot_hash(hook->pc, hook->site);
    const uint64_t by_stack = slot_plain_key(hash, 0, hook->callee, caller, hook->below);
    const uint64_t by_record =
        ARCH_FRAME_RECORDS ? slot_plain_key(hash, ARC_RECORD, hook->callee, caller, hook->record)
                           : by_stack;
    for (struct cprof_slot *slot = first_slot(held, hash); slot; slot = next_slot(held, slot)) {
        const uint64_t key = load_relaxed(&slot->runtime_key);
        if (key == by_stack || key == ~by_stack)
            return push(held, slot, key != by_stack, hook->callee, hook->below);
        if (key == by_record || key == ~by_record)
            return push(held, slot, key != by_record, hook->callee, hook->record);
    }
    return false;
}

INLINE bool is_still_called(const struct frame *frame)
{
    const uintptr_t *record = (const uintptr_t *)frame_position(frame);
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
    const uint64_t hash = slot_hash(hook->pc, hook->site);
    const uint64_t plain = slot_plain_key(hash, CPROF_ARC_PG, hook->pc, caller, hook->record);
    for (struct cprof_slot *slot = first_slot(held, hash); slot; slot = next_slot(held, slot)) {
        const uint64_t key = load_relaxed(&slot->runtime_key);
        if (key == plain || key == ~plain ||
            (key == slot_callback_key(plain) && is_still_called(caller))) {
            pop_to(held, caller);
            return push(held, slot, key != plain, hook->pc, hook->record);
        }
    }
    return false;
}

INLINE bool enter_lean(const struct held *held, const struct hook_call *hook)
{
    const uint64_t hash = slot_hash(hook->pc, hook->site);
    for (struct cprof_slot *slot = first_slot(held, hash); slot; slot = next_slot(held, slot)) {
        if (load_relaxed(&slot->runtime_key) == hash) {
            store_relaxed(&slot->tally.calls, slot->tally.calls + count_step());
            return true;
        }
    }
    return false;
}

bool fast_path_enter(const struct hook_call *hook)
{
    struct held held;
    if (!hold(&held, hook->below))
        return false;
    const bool counted = hook->callee    ? enter_instrumented(&held, hook)
                         : settings.lean ? enter_lean(&held, hook)
                                         : enter_pg(&held, hook);
    release(&held);
    return counted;
}

bool fast_path_exit(const struct hook_call *hook)
{
    struct held held;
    if (!hold(&held, hook->below))
        return false;
    const bool is_top = (uint32_t)held.top->fingerprint == (uint32_t)hook->callee;
    if (is_top)
        pop_to(&held, held.top - 1);
    release(&held);
    return is_top;
}
