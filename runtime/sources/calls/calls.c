#include "sources/calls/calls.h"

#include "base/recording.h"
#include "base/settings.h"
#include "modules/modules.h"
#include "sources/calls/fast_path.h"
#include "stack/liveness.h"
#include "stack/shadow_stack.h"
#include "thread/thread.h"

/* A prime, so that the calls that use it up do not keep step with a loop. */
enum { PROBE_BUDGET = 4093 };

static struct call describe(struct lane *lane, const struct hook_call *hook, uint16_t flags)
{
    struct call call = {
        .callee = hook->callee, .pc = hook->pc, .site = hook->site, .position = hook->below};
    if (!hook_names_callee(flags)) {
        call.callee = hook->pc;
        call.position = hook->record;
        call.caller_record = hook->caller_record;
        call.flags = flags | CPROF_ARC_RECORD;
    } else if (ARCH_FRAME_RECORDS && hook->record > hook->below &&
               hook->record % sizeof(uintptr_t) == 0 &&
               machine_stack_has(lane->stack.machine, hook->below) &&
               hook->record + sizeof(uintptr_t) < lane->stack.machine->known.end) {
        const uintptr_t *record = (const uintptr_t *)hook->record;
        if (arch_plain_address(record[1]) == hook->site) {
            call.position = hook->record;
            call.caller_record = record[0];
            call.flags = CPROF_ARC_RECORD;
        }
    }
    /* A coroutine's first function may have any word for a return address. */
    if (call.flags & CPROF_ARC_RECORD && call.site &&
        (call.site == lane->known_site || module_at(call.site))) {
        lane->known_site = call.site;
        call.interrupted_sp = arch_interrupted_sp(call.position + sizeof(uintptr_t));
    }
    return call;
}

static cprof_ref caller_name(const struct lane *lane, const struct frame *frame)
{
    /* A handler's first call comes from whatever the interrupted lane was running. */
    while (!frame && lane->level > 0) {
        lane--;
        frame =
            find_running(&lane->stack, stack_holder(&lane->stack, (struct address_range){0}), 0);
    }
    return frame ? lane->arcs.functions.items[frame_arc(frame)->function].first_arc : 0;
}

/* Whether the frame may stay on the shadow stack after its function has returned. */
static bool may_linger(const struct frame *frame)
{
    return frame && !hook_reports_exits(frame_arc(frame)->flags);
}

/* Whether this may be a signal handler, whose frame will linger above ones that do not. */
static bool may_outstay_handler(const struct call *call, struct caller caller)
{
    return !hook_reports_exits(call->flags) && caller.relation != CALLED_DIRECTLY &&
           !may_linger(caller.frame) &&
           load_relaxed(&stored_process->hooks) & CPROF_HOOKS_INSTRUMENT;
}

/* Lets the fast path take a top frame of the same function, at the same distance, as the caller.
 * Where that frame may linger, only a direct call proves that it is alive; for a callback, the fast
 * path must look at the machine stack. */
static void admit(struct lane *lane, struct slot *slot, const struct arc_key *arc,
                  const struct call *call, struct caller caller)
{
    const struct frame *frame = caller.frame;
    const bool has_exits = hook_reports_exits(call->flags);
    if (lane->level || call->interrupted_sp || may_outstay_handler(call, caller) ||
        (has_exits && may_linger(frame)))
        return;
    const uint64_t key =
        slot_key(arc, key_factor(lane->generation), lane->stack.top, call->position);
    if (!frame || has_exits ||
        (slot_arc(slot)->site_module == frame_arc(frame)->pc_module &&
         (caller.relation == CALLED_DIRECTLY || !call->caller_record)))
        arc_admit(&lane->arcs, slot, key, false);
    else if (may_linger(frame) && range_has(lane->stack.machine->known, call->position))
        arc_admit(&lane->arcs, slot, key, true);
}

static struct slot *slot_for(struct lane *lane, const struct arc_key *key, struct frame *caller)
{
    struct slot *slot = arc_slot(&lane->arcs, key, caller);
    struct fast_state *fast = lane->stack.fast;
    if (!slot || load_relaxed(&fast->probe_budget) >= 0)
        return slot;
    store_relaxed(&fast->probe_budget, PROBE_BUDGET);
    return arcs_tune(&lane->arcs, slot, (uint64_t)-stack_clock(&lane->stack));
}

static void count(struct lane *lane, struct cprof_arc *arc)
{
    const uint64_t step = count_step();
    store_relaxed(&arc->calls, arc->calls + step);
    arch_add_unsplit(&lane->stack.fast->clock, -(int64_t)step);
    for (struct lane *lower = lane - lane->level; lower < lane; lower++)
        lane_credit(lower, step);
}

static uint16_t relation_flags(enum relation relation)
{
    return relation == CALLED_DIRECTLY ? CPROF_ARC_DIRECT
           : relation == INLINED       ? CPROF_ARC_INLINED
                                       : 0;
}

static bool enter_with_stack(struct lane *lane, const struct hook_call *hook, uint16_t flags)
{
    const struct call call = describe(lane, hook, flags);
    const struct caller caller = find_caller(&lane->stack, &call);
    stack_pop_to(&lane->stack, caller.frame);
    stack_collect_owed(&lane->stack);
    stack_mend_top(&lane->stack);

    const struct arc_key key = {call.pc, call.site, call.callee, caller_name(lane, caller.frame),
                                call.flags | relation_flags(caller.relation)};
    struct slot *slot = slot_for(lane, &key, caller.frame);
    struct cprof_arc *arc = slot ? arc_to_enter(&lane->arcs, slot) : NULL;
    if (!arc)
        return false;
    if (caller.relation != CALLED_DIRECTLY)
        arc_is_indirect(slot);
    if (!slot_arc(slot)->first_seq && count_step())
        store_relaxed(&slot_arc(slot)->first_seq, lanes_call_seq(lane - lane->level) + 1);
    admit(lane, slot, &key, &call, caller);

    if (may_outstay_handler(&call, caller))
        frame_invalidate(lane->stack.top);
    if (!stack_push(&lane->stack, arc, call.position))
        return false;
    if (!hook_reports_exits(flags))
        remember_frame_depth(arc, call.position - hook->below);
    count(lane, arc);
    return true;
}

static bool enter_lean(struct lane *lane, const struct hook_call *hook, uint16_t flags)
{
    const struct arc_key key = {hook->pc, hook->site, hook->pc, 0, flags};
    struct slot *slot = slot_for(lane, &key, NULL);
    if (!slot)
        return false;
    arc_admit(&lane->arcs, slot, slot_key(&key, key_factor(lane->generation), NULL, 0), false);
    arch_add_unsplit(&slot_arc(slot)->calls, count_step());
    return true;
}

static __attribute__((noinline)) void enter_slowly(const struct hook_call *hook)
{
    struct lane *lane = thread_acquire_lane(hook->below);
    if (!lane)
        return;
    const uint16_t flags = hook_call_flags(hook, settings.lean);
    if (!(hook_keeps_stack(flags) ? enter_with_stack(lane, hook, flags)
                                  : enter_lean(lane, hook, flags)))
        store_loss(CPROF_LOSS_CALLS, count_step());
    lane_offer_arcs(lane);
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
    if (!fast_path_enter(hook))
        enter_slowly(hook);
}

void call_exit(const struct hook_call *hook)
{
    if (!fast_path_exit(hook))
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
        const struct cprof_arc *old = frame_arc(frame);
        struct frame *caller = stack_top(&lane->stack);
        const struct arc_key key = {old->pc, old->site, old->callee, caller_name(lane, caller),
                                    old->flags & (uint16_t) ~(CPROF_ARC_INNER | CPROF_ARC_REPEAT)};
        struct slot *slot = arc_slot(&lane->arcs, &key, caller);
        struct cprof_arc *arc = slot ? arc_to_enter(&lane->arcs, slot) : NULL;
        if (!arc || !stack_push(&lane->stack, arc, frame_position(frame)))
            return;
    }
}
