#include "sources/calls/calls.h"

#include "base/recording.h"
#include "base/settings.h"
#include "count/slot_table.h"
#include "modules/modules.h"
#include "sources/calls/fast_path.h"
#include "stack/liveness.h"
#include "stack/shadow_stack.h"
#include "thread/thread.h"

static struct call describe(struct lane *lane, const struct hook_call *hook)
{
    struct call call = {
        .callee = hook->callee, .pc = hook->pc, .site = hook->site, .position = hook->below};
    if (!hook->callee) {
        call.callee = hook->pc;
        call.position = hook->record;
        call.caller_record = hook->caller_record;
        call.flags = CPROF_ARC_PG | ARC_RECORD;
    } else if (ARCH_FRAME_RECORDS && hook->record > hook->below &&
               hook->record % sizeof(uintptr_t) == 0 &&
               machine_stack_has(lane->stack.machine, hook->below) &&
               hook->record + sizeof(uintptr_t) < lane->stack.machine->known.end) {
        const uintptr_t *record = (const uintptr_t *)hook->record;
        if (arch_plain_address(record[1]) == hook->site) {
            call.position = hook->record;
            call.caller_record = record[0];
            call.flags = ARC_RECORD;
        }
    }
    /* A coroutine's first function may have any word for a return address. */
    if (call.flags & ARC_RECORD && call.site &&
        (call.site == lane->known_site || module_at(call.site))) {
        lane->known_site = call.site;
        call.interrupted_sp = arch_interrupted_sp(call.position + sizeof(uintptr_t));
    }
    return call;
}

static cprof_ref caller_name(const struct lane *lane, const struct frame *frame)
{
    /* A handler's first call comes from whatever the interrupted lane was running. */
    for (const struct lane *lower = lane; !frame && lower->level > 0;) {
        lower--;
        frame =
            find_running(&lower->stack, stack_holder(&lower->stack, (struct address_range){0}), 0);
    }
    return frame ? arc_function(frame_arc(frame))->name : 0;
}

static uint64_t next_seq(const struct lane *lane)
{
    return lanes_call_seq(lane - lane->level) + 1;
}

/* Whether this may be a handler's call under -pg, whose frame will stay above instrumented ones. */
static bool may_outstay_handler(const struct call *call, struct caller caller)
{
    return call->flags & CPROF_ARC_PG && caller.relation != CALLED_DIRECTLY &&
           !(caller.frame && frame_arc(caller.frame)->flags & CPROF_ARC_PG) &&
           load_relaxed(&stored_process->hooks) & CPROF_HOOKS_INSTRUMENT;
}

/* Lets the fast path take a top frame of the same function, at the same distance, as the caller.
 * Under -pg a frame that has returned stays on top, so only a direct call proves that it is alive.
 */
static void set_fast_key(struct lane *lane, struct cprof_arc *arc, struct caller caller,
                         const struct call *call)
{
    const uint64_t key = slot_plain_key(slot_hash(arc->pc, arc->site), arc->flags, arc->callee,
                                        lane->stack.top, call->position);
    const struct frame *frame = caller.frame;
    const bool under_pg = frame && frame_arc(frame)->flags & CPROF_ARC_PG;
    if (call->interrupted_sp || may_outstay_handler(call, caller) ||
        (under_pg && !(call->flags & CPROF_ARC_PG)))
        return;
    if (!frame || !(call->flags & CPROF_ARC_PG) ||
        (arc->site_module == frame_arc(frame)->pc_module &&
         (caller.relation == CALLED_DIRECTLY || !call->caller_record)))
        slot_table_admit(lane, arc, slot_key(arc, key));
    else if (under_pg && range_has(lane->stack.machine->known, call->position))
        slot_table_admit(lane, arc, slot_callback_key(key));
}

static struct cprof_arc *arc_for(struct lane *lane, const struct call *call, struct caller caller)
{
    const struct arc_key key = {call->pc, call->site, call->callee,
                                caller_name(lane, caller.frame)};
    const bool direct = caller.relation == CALLED_DIRECTLY;
    struct cprof_arc *arc = arc_find(lane, &key);
    if (!arc)
        arc = arc_add(lane, &key,
                      (uint16_t)(call->flags | (direct ? ARC_DIRECT : 0) |
                                 (caller.frame ? ARC_OWN_CALLER : 0) |
                                 (caller.relation == INLINED ? CPROF_ARC_INLINED : 0)));
    if (!arc)
        return NULL;
    if (!direct && arc->flags & ARC_DIRECT)
        store_relaxed(&arc->flags, (uint16_t)(arc->flags & ~ARC_DIRECT));
    if (!arc->first_seq && count_step())
        store_relaxed(&arc->first_seq, next_seq(lane));
    set_fast_key(lane, arc, caller, call);
    return arc;
}

static void count(struct lane *lane, struct cprof_arc *arc)
{
    const uint64_t step = count_step();
    store_relaxed(&arc->tally.calls, arc->tally.calls + step);
    arch_add_unsplit(&lane->stack.fast->clock, -(int64_t)step);
    for (struct lane *lower = lane - lane->level; lower < lane; lower++)
        lane_credit(lower, step);
}

static bool enter_with_stack(struct lane *lane, const struct hook_call *hook)
{
    const struct call call = describe(lane, hook);
    const struct caller caller = find_caller(&lane->stack, &call);
    stack_pop_to(&lane->stack, caller.frame);
    stack_collect_owed(&lane->stack);
    stack_mend_top(&lane->stack);
    struct cprof_arc *base = arc_for(lane, &call, caller);
    struct cprof_arc *arc = base ? arc_variant(lane, base) : NULL;
    if (may_outstay_handler(&call, caller))
        frame_invalidate(lane->stack.top);
    if (!arc || !stack_push(&lane->stack, arc, call.position))
        return false;
    if (call.flags & CPROF_ARC_PG)
        base->runtime_activity->slot_hint = (uint32_t)(call.position - hook->below);
    count(lane, arc);
    return true;
}

static bool enter_lean(struct lane *lane, const struct hook_call *hook)
{
    const struct arc_key key = {hook->pc, hook->site, hook->pc, 0};
    struct cprof_arc *arc = arc_find(lane, &key);
    if (!arc)
        arc = arc_add(lane, &key, CPROF_ARC_PG | CPROF_ARC_LEAN);
    if (!arc)
        return false;
    slot_table_admit(lane, arc, slot_hash(arc->pc, arc->site));
    arch_add_unsplit(&arc->tally.calls, count_step());
    return true;
}

static __attribute__((noinline)) void enter_slowly(const struct hook_call *hook)
{
    struct lane *lane = thread_acquire_lane(hook->below);
    if (!lane)
        return;
    if (!load_relaxed(&lane->stack.fast->slot_mask))
        slot_table_offer(lane);
    if (!(!hook->callee && settings.lean ? enter_lean(lane, hook) : enter_with_stack(lane, hook)))
        store_loss(CPROF_LOSS_CALLS, count_step());
    lane_release(lane);
}

static __attribute__((noinline)) void exit_slowly(const struct hook_call *hook)
{
    struct thread *thread = thread_if_started();
    struct lane *lane = thread ? lane_acquire(thread->lanes, hook->below) : NULL;
    if (!lane)
        return;
    struct frame *frame = find_exiting(&lane->stack, hook->callee, hook->below);
    if (frame)
        stack_pop_to(&lane->stack, frame_below(frame));
    lane_release(lane);
}

void call_enter(const struct hook_call *hook)
{
    if (ARCH_ASSEMBLY_PATHS || !fast_path_enter(hook))
        enter_slowly(hook);
}

void call_exit(const struct hook_call *hook)
{
    if (ARCH_ASSEMBLY_PATHS || !fast_path_exit(hook))
        exit_slowly(hook);
}

void calls_jump_to(uintptr_t sp)
{
    struct thread *thread = thread_if_started();
    if (!thread)
        return;
    /* Asking from the landing place frees the lane of a hook that a handler is jumping out of. */
    struct lane *lane = lane_acquire(thread->lanes, sp);
    if (!lane)
        return;
    stack_hold(&lane->stack, (uintptr_t)&sp);
    stack_pop_to(&lane->stack, find_landing(&lane->stack, sp));
    lane_release(lane);
}

void calls_inherit(struct lane *lane, const struct lane *parent)
{
    const struct frame *last = stack_top(&parent->stack);
    for (struct frame *frame = last ? stack_bottom(&parent->stack) : NULL; frame;
         frame = frame == last ? NULL : frame_above(frame)) {
        const struct cprof_arc *old = arc_base(frame_arc(frame));
        const struct arc_key key = {old->pc, old->site, old->callee,
                                    caller_name(lane, stack_top(&lane->stack))};
        struct cprof_arc *arc = arc_find(lane, &key);
        arc = arc ? arc : arc_add(lane, &key, old->flags & (uint16_t)~ARC_MAY_RECURSE);
        arc = arc ? arc_variant(lane, arc) : NULL;
        if (!arc || !stack_push(&lane->stack, arc, frame_position(frame)))
            return;
    }
}
