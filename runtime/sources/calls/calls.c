#include "sources/calls/calls.h"

#include "base/recording.h"
#include "base/settings.h"
#include "sources/calls/fast_path.h"
#include "sources/calls/fibres.h"
#include "sources/latency/latency.h"
#include "stack/liveness.h"
#include "stack/machine_frame.h"
#include "thread/thread.h"

/* A prime, so that the calls that use it up do not keep step with a loop. */
enum { PROBE_BUDGET = 4093 };
enum { MANY_FUNCTIONS = 1024 }; /* Fewer stay in the processor's caches. */

static struct call describe(struct lane *lane, const struct hook_call *hook, uint16_t flags)
{
    struct call call = {.callee = hook->callee,
                        .pc = hook->pc,
                        .site = hook->site,
                        .position = hook->below,
                        .sp = hook->below + sizeof(uintptr_t),
                        .fp = hook->record};
    if (!hook_names_callee(flags)) {
        call.callee = hook->pc;
        call.position = hook->record;
        call.flags = flags | CPROF_ARC_RECORD;
    } else if (ARCH_FRAME_RECORDS && hook->record > hook->below &&
               hook->record % sizeof(uintptr_t) == 0 &&
               machine_stack_has(lane->stack.machine, hook->below) &&
               hook->record + sizeof(uintptr_t) < lane->stack.machine->known.end) {
        const uintptr_t *record = (const uintptr_t *)hook->record;
        if (arch_plain_address(record[1]) == hook->site && keeps_frame_record(hook->pc)) {
            call.position = hook->record;
            call.flags = CPROF_ARC_RECORD;
        }
    }
    return call;
}

/* For a handler's first call, which comes from whatever a lower lane was running: that frame, and
 * the name of its function. */
static const struct frame *interrupted_frame(struct lane *lane, cprof_ref *name)
{
    const struct frame *frame = NULL;
    while (!frame && lane->level > 0) {
        lane--;
        frame = find_interrupted(&lane->stack);
    }
    *name = arcs_name_of(&lane->arcs, frame);
    return frame;
}

/* Whether this is a signal handler whose frame will linger above ones that do not. */
static bool outstays_handler(const struct call *call, struct caller caller)
{
    return !hook_reports_exits(call->flags) && caller.relation == INTERRUPTED &&
           !frame_may_linger(caller.frame) &&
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
    if (lane->level || caller.relation == SWITCHED_FROM ||
        (!has_exits && caller.relation == INTERRUPTED))
        return;
    const uint64_t key =
        slot_key(arc, key_factor(lane->generation), lane->stack.top, call->position);
    if (!frame_may_linger(frame) || caller.relation == CALLED_DIRECTLY)
        arc_admit(&lane->arcs, slot, key, false);
    else if (!has_exits && range_has(lane->stack.machine->known, call->position))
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
    if (settings.contexts)
        context_count(&lane->contexts, lane->stack.top->context, step);
    store_relaxed(&arc->calls, arc->calls + step);
    arch_add_unsplit(&lane->stack.fast->clock, -(int64_t)step);
    for (struct lane *lower = lane - lane->level; lower < lane; lower++)
        lane_credit(lower, step);
}

/* Brings in the frames of the stack that the thread has been found on, if they are not on top. */
static bool has_switched(struct lane *lane, struct caller found)
{
    if (found.fibre == lane->stack.fibre.base || lane->level)
        return false;
    fibre_switch(lane, found.fibre);
    return true;
}

static bool is_timed(const struct lane *lane, const struct cprof_arc *arc)
{
    return latency_is_on && !lane->level && latency_times_arc(arc);
}

/* The exit hook's fast path leaves a frame alone unless it has the callee's fingerprint. */
static void catch_exit_if_timed(const struct lane *lane)
{
    struct frame *top = lane->stack.top;
    if (is_timed(lane, frame_arc(top)))
        top->fingerprint = frame_fingerprint(frame_arc(top)->callee, frame_position(top)) ^ 1;
}

/* In a large program a new arc's time is mostly waits for memory: for the callee's unwind rule, its
 * number and its state. Begun together, they overlap. The callee is likely in its caller's module.
 */
static void prefetch_callee(const struct lane *lane, const struct hook_call *hook, uint16_t flags)
{
    const struct function_table *functions = &lane->arcs.graph.functions;
    if (functions->last < MANY_FUNCTIONS)
        return;
    rule_prefetch(hook->pc);
    function_prefetch(functions, hook_names_callee(flags) ? hook->callee : hook->pc,
                      frame_arc(lane->stack.top)->pc_module);
}

static bool enter_with_stack(struct lane *lane, const struct hook_call *hook, uint16_t flags)
{
    prefetch_callee(lane, hook, flags);
    const struct call call = describe(lane, hook, flags);
    struct caller caller = find_caller(&lane->stack, &call);
    if (has_switched(lane, caller))
        caller = find_caller(&lane->stack, &call);
    stack_pop_to(&lane->stack, caller.frame);
    stack_collect_owed(&lane->stack);
    if (caller.relation != SWITCHED_FROM) {
        stack_mend_top(&lane->stack);
        catch_exit_if_timed(lane);
    }

    cprof_ref name = arcs_name_of(&lane->arcs, caller.frame);
    const struct frame *interrupted = caller.frame ? NULL : interrupted_frame(lane, &name);
    const struct arc_key key = {call.pc, call.site, call.callee, name,
                                call.flags | (caller.relation == INLINED ? CPROF_ARC_INLINED : 0)};
    struct slot *slot = slot_for(lane, &key, caller.frame);
    struct cprof_arc *arc = slot ? arc_to_enter(&lane->arcs, slot) : NULL;
    if (!arc)
        return false;
    if (!slot_arc(slot)->first_seq && count_step())
        store_relaxed(&slot_arc(slot)->first_seq, lanes_call_seq(lane - lane->level) + 1);
    const bool timed = is_timed(lane, arc);
    if (!timed)
        admit(lane, slot, &key, &call, caller);

    if (outstays_handler(&call, caller))
        frame_invalidate(lane->stack.top);
    if (!lane_push(lane, arc, call.position, interrupted))
        return false;
    count(lane, arc);
    if (timed) {
        catch_exit_if_timed(lane);
        latency_hook_entered(arc);
    }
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

static struct frame *kept_by_exit(struct lane *lane, const struct hook_call *hook)
{
    struct frame *top = stack_top(&lane->stack);
    if (top && top != lane->stack.fibre.below && frame_arc(top)->callee == hook->callee &&
        frame_is_near(top, hook->below))
        return frame_below(top);
    struct caller kept = find_after_exit(&lane->stack, hook->callee, hook->pc, hook->site);
    if (has_switched(lane, kept))
        kept = find_after_exit(&lane->stack, hook->callee, hook->pc, hook->site);
    return kept.frame;
}

/* `kept` is below the frame that is returning, if that is on the stack at all. */
static void stop_timing(struct lane *lane, const struct hook_call *hook, struct frame *kept)
{
    if (kept == stack_top(&lane->stack))
        return;
    const struct frame *left = kept ? frame_above(kept) : stack_bottom(&lane->stack);
    if (frame_arc(left)->callee != hook->callee || !is_timed(lane, frame_arc(left)))
        return;
    stack_pop_to(&lane->stack, left);
    const struct registers at = {
        .pc = hook->pc, .sp = hook->below + sizeof(uintptr_t), .fp = hook->record};
    latency_hook_leaving(frame_arc(left), &at);
}

static __attribute__((noinline)) void exit_slowly(const struct hook_call *hook)
{
    struct thread *thread = thread_if_started();
    struct lane *lane = thread ? lane_acquire(thread->lanes, hook->below) : NULL;
    if (!lane)
        return;
    struct frame *kept = kept_by_exit(lane, hook);
    if (latency_is_on)
        stop_timing(lane, hook, kept);
    stack_pop_to(&lane->stack, kept);
    lane_offer_arcs(lane);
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
    /* Some coroutines switch by longjmp. The next hook sorts out a jump to or from one. */
    if (!lane->stack.fibre.base)
        stack_pop_to(&lane->stack, find_landing(&lane->stack, sp));
    lane_release(lane);
}
