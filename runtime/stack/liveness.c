#include "stack/liveness.h"

#include "file/store.h"

enum {
    WORD = sizeof(uintptr_t),
    PROLOGUE_SIZE = 512, /* A function's own enter hook is this near its start. */
    PUSHED_ARGUMENTS = 512,
    /* Frames that have returned can lie untouched inside another function's buffer. This many
     * intact ones in a row are believed. */
    INTACT_RUN = 32,
};

/* By hook, how far from a frame's position a return address was last found. Threads share them, and
 * so may two hooks: each is only a guess. */
static uint32_t *hint_for(const struct cprof_arc *arc)
{
    static uint32_t hints[1021];
    return &hints[arc->pc % COUNT_OF(hints)];
}

void remember_frame_depth(const struct cprof_arc *arc, uintptr_t depth)
{
    if (load_relaxed(hint_for(arc)) != depth)
        store_relaxed(hint_for(arc), (uint32_t)depth);
}

static uintptr_t return_address_at(uintptr_t slot)
{
    return arch_plain_address(*(const volatile uintptr_t *)slot);
}

static bool has_record(const struct frame *frame)
{
    return frame_arc(frame)->flags & CPROF_ARC_RECORD;
}

/* The frame of the machine function that this one is inlined in, or else itself. */
static inline struct frame *host_of(struct frame *frame)
{
    while (frame_arc(frame)->flags & CPROF_ARC_INLINED && frame_below(frame))
        frame = frame_below(frame);
    return frame;
}

/* The first word in [from, end) that holds `address`, or 0. */
static uintptr_t find_word(uintptr_t from, uintptr_t end, uintptr_t address)
{
    for (; from + WORD <= end; from += WORD)
        if (return_address_at(from) == address)
            return from;
    return 0;
}

/* For a frame without a record, whose return address must be searched for. */
static bool is_found_on_stack(struct machine_stack *stack, struct frame *host, uintptr_t floor)
{
    const uintptr_t position = frame_position(host), site = frame_arc(host)->site;
    const struct frame *parent = frame_below(host);
    uintptr_t end = stack->known.end;
    if (parent && frame_position(parent) > position && frame_position(parent) < end) {
        const uintptr_t expected = frame_position(parent);
        if (!has_record(parent) && return_address_at(expected) == site)
            return expected > floor;
        if (frame_arc(host)->flags & CPROF_ARC_DIRECT)
            return false;
        end = expected + PUSHED_ARGUMENTS < end ? expected + PUSHED_ARGUMENTS : end;
    }
    uint32_t *hint = hint_for(frame_arc(host));
    const uintptr_t guess = position + load_relaxed(hint);
    if (guess > floor && guess + WORD <= end && return_address_at(guess) == site)
        return true;
    const uintptr_t slot = find_word((position > floor ? position : floor) + WORD, end, site);
    if (slot)
        store_relaxed(hint, (uint32_t)(slot - position));
    return slot != 0;
}

/* Whether the frame's return address is still on the stack, above `floor`. */
static inline bool is_intact(struct machine_stack *stack, struct frame *frame, uintptr_t floor)
{
    struct frame *host = host_of(frame);
    if (!has_record(host))
        return is_found_on_stack(stack, host, floor);
    const uintptr_t slot = frame_position(host) + WORD;
    return slot > floor && return_address_at(slot) == frame_arc(host)->site;
}

/* The innermost frame, from this one down, that has nothing dead below it. */
static struct frame *settle(struct machine_stack *stack, struct frame *frame, uintptr_t floor,
                            uintptr_t caller_record)
{
    struct frame *alive = frame;
    for (unsigned run = 0; frame && run < INTACT_RUN; run++) {
        const uintptr_t position = frame_position(frame);
        struct frame *below = frame_below(host_of(frame));
        /* A frame above its caller is on a stack that was carved out of this one. */
        const bool left_behind = below && floor && floor < frame_position(below) &&
                                 frame_position(below) + PUSHED_ARGUMENTS < position;
        if (left_behind || !machine_stack_has(stack, position) || !is_intact(stack, frame, floor)) {
            alive = below;
            run = 0;
        } else if (has_record(frame) && position == caller_record) {
            return frame;
        } else if (!has_record(frame) && run >= 2) {
            break; /* These have exit hooks, and are rarely dead. */
        }
        frame = below;
    }
    return alive;
}

/* Whether this very hook has entered at this depth before, and never left. */
static bool enters_again(struct frame *frame, const struct call *call)
{
    for (; frame; frame = frame_below(frame)) {
        if (frame_arc(frame)->pc == call->pc && frame_position(frame) == call->position)
            return true;
        if (!(frame_arc(frame)->flags & CPROF_ARC_INLINED))
            break;
    }
    return false;
}

/* An inlined function has its host's return address. `slot` is where that is, or 0 if unknown. */
static bool is_inlined_in(struct frame *frame, const struct call *call, uintptr_t slot)
{
    const struct frame *host = host_of(frame);
    const uintptr_t position = frame_position(host), host_pc = frame_arc(host)->pc;
    if (!hook_sees_inlining(call->flags) || frame_arc(frame)->site != call->site ||
        host_pc == call->pc)
        return false;
    const bool own_prologue =
        call->pc - call->callee < PROLOGUE_SIZE && !(call->callee < host_pc && host_pc < call->pc);
    /* After a long jump, a dead frame may have the same return address in the same slot. */
    if (own_prologue || position == call->position)
        return !own_prologue;
    return !has_record(host) && position > call->position && (!slot || slot > position);
}

/* Off the thread's own stack only positions can be compared: each stack's frames are near together,
 * and go downwards. A frame of the own stack is the one that was interrupted or switched from. */
static struct caller find_elsewhere(struct machine_stack *stack, struct frame *frame,
                                    const struct call *call, struct address_range alternate)
{
    const bool handling = range_has(alternate, call->position);
    for (; frame; frame = frame_below(frame)) {
        const uintptr_t position = frame_position(frame);
        if (!range_has(alternate, position)) {
            if (machine_stack_has(stack, position))
                return (struct caller){settle(stack, frame, 0, 0), CALLED_SOMEHOW};
            if (handling)
                break;
        }
        if (enters_again(frame, call))
            continue;
        if (is_inlined_in(frame, call, 0))
            return (struct caller){frame, INLINED};
        if (position > call->position &&
            position - call->position < (uintptr_t)16 * SAME_STACK_SPAN)
            break;
    }
    return (struct caller){frame, CALLED_SOMEHOW};
}

static bool calls_directly(const struct frame *frame, const struct call *call)
{
    const uintptr_t position = frame_position(frame);
    if (position <= call->position)
        return false;
    if (has_record(frame))
        return position == call->caller_record &&
               return_address_at(position + WORD) == frame_arc(frame)->site;
    return !ARCH_FRAME_RECORDS && return_address_at(position) == call->site;
}

/* Where the call's return address is, or 0. Dead frames leave copies of it inside the new one, all
 * too low, so the farthest that it has been seen from this hook is the best guess. */
static uintptr_t find_return_slot(const struct shadow_stack *shadow, const struct call *call)
{
    if (call->flags & CPROF_ARC_RECORD)
        return call->position + WORD;
    const uintptr_t end = shadow->machine->known.end;
    const uintptr_t size = index_get(&shadow->frame_sizes, (struct index_key){call->pc, 0, 0});
    if (size && call->position + size + WORD <= end &&
        return_address_at(call->position + size) == call->site)
        return call->position + size;
    return find_word(call->position + WORD, end, call->site);
}

static void learn_frame_size(struct shadow_stack *shadow, const struct call *call, uintptr_t slot)
{
    const struct index_key hook = {call->pc, 0, 0};
    if (slot - call->position > index_get(&shadow->frame_sizes, hook))
        index_put(&shadow->frame_sizes, &shadow->arena, hook, slot - call->position);
}

static struct caller find_on_own_stack(struct machine_stack *stack, struct frame *frame,
                                       const struct call *call, uintptr_t slot)
{
    uintptr_t floor = slot ? slot : call->position;
    /* The kernel steps over the red zone, leaving the frames that have returned there intact. */
    const uintptr_t interrupted = call->interrupted_sp;
    if (interrupted > floor)
        floor = interrupted - 1;

    for (; frame; frame = frame_below(frame)) {
        const uintptr_t position = frame_position(frame);
        if (!machine_stack_has(stack, position) || enters_again(frame, call))
            continue;
        if (is_inlined_in(frame, call, slot))
            return (struct caller){frame, INLINED};
        if ((has_record(frame) || position == slot) && calls_directly(frame, call))
            return (struct caller){frame, interrupted ? CALLED_SOMEHOW : CALLED_DIRECTLY};
        if (frame_position(host_of(frame)) > call->position && is_intact(stack, frame, floor))
            break;
    }
    return (struct caller){settle(stack, frame, floor, call->caller_record), CALLED_SOMEHOW};
}

/* A handler's frames are below the hook that it interrupted. Under -pg an earlier one's remain, and
 * may lie intact in the frame of the function whose hook is interrupted now. */
static bool is_left_by_earlier_handler(const struct shadow_stack *shadow, const struct call *call)
{
    if (!shadow->interrupted || !call->interrupted_sp)
        return false;
    const uintptr_t holder = stack_holder(shadow->interrupted, (struct address_range){0});
    return call->position < holder && holder < frame_position(stack_bottom(shadow));
}

struct caller find_caller(struct shadow_stack *shadow, const struct call *call)
{
    struct machine_stack *stack = shadow->machine;
    struct frame *top = stack_top(shadow);
    if (!top || is_left_by_earlier_handler(shadow, call))
        return (struct caller){NULL, CALLED_SOMEHOW};
    if (!machine_stack_has(stack, call->position)) {
        const struct caller near = find_elsewhere(stack, top, call, (struct address_range){0, 0});
        if (near.frame == top)
            return near;
        const struct address_range alternate = alternate_stack();
        if (!range_has(alternate, call->position) && hook_reports_exits(call->flags))
            store_loss(CPROF_LOSS_STACK_SWITCHES, 1);
        return find_elsewhere(stack, top, call, alternate);
    }
    const bool top_is_own = machine_stack_has(stack, frame_position(top));
    const uintptr_t slot = find_return_slot(shadow, call);
    if (top_is_own && !has_record(top) && frame_position(top) >= slot &&
        calls_directly(top, call)) {
        learn_frame_size(shadow, call, frame_position(top));
        return (struct caller){top, CALLED_DIRECTLY};
    }

    const struct caller caller = find_on_own_stack(stack, top, call, slot);
    /* Under -pg the top may be the previous handler's, and so no lower than this one. */
    if (top_is_own && caller.relation == CALLED_SOMEHOW &&
        (frame_position(top) + PUSHED_ARGUMENTS < call->position || call->interrupted_sp)) {
        /* A sigaltstack may be an array in an outer frame, far above frames that are alive. */
        const struct address_range alternate = alternate_stack();
        if (range_has(alternate, call->position))
            return find_elsewhere(stack, top, call, alternate);
    }
    return caller;
}

/* Under -pg a million frames may have returned and still be here. A sample that looked at each
 * would outlast its period, and the program would never run again. */
static struct frame *skip_returned_segments(struct machine_stack *stack, struct frame *frame,
                                            uintptr_t sp)
{
    for (struct segment *segment; (segment = segment_of(frame))->previous;) {
        const uintptr_t outermost = frame_position(&segment->frames[1]);
        if (outermost + WORD >= sp || !range_has(stack->known, outermost))
            break;
        frame = &segment->previous->frames[LAST_FRAME];
    }
    return frame;
}

struct frame *find_running(const struct shadow_stack *shadow, uintptr_t sp, uintptr_t fp)
{
    struct machine_stack *stack = shadow->machine;
    struct frame *top = stack_top(shadow);
    if (!top)
        return NULL;
    if (!machine_stack_has(stack, sp)) {
        const struct call here = {.position = sp - 2 * (uintptr_t)WORD, .flags = CPROF_ARC_PG};
        return find_elsewhere(stack, top, &here, (struct address_range){0, 0}).frame;
    }
    if (!has_record(top) && frame_position(top) + WORD >= sp && frame_position(top) <= sp + WORD)
        return top;
    if (frame_position(top) + SAME_STACK_SPAN / 16 < sp && range_has(alternate_stack(), sp))
        return top;
    return settle(stack, skip_returned_segments(stack, top, sp - WORD), sp - WORD, fp);
}

struct frame *find_landing(const struct shadow_stack *shadow, uintptr_t sp)
{
    struct machine_stack *stack = shadow->machine;
    struct frame *frame = stack_top(shadow);
    if (!machine_stack_has(stack, sp))
        return frame;
    struct frame *landing = NULL;
    /* A function that calls setjmp is never inlined, so what was inlined in it is left too. */
    for (; frame; frame = frame_below(frame)) {
        const uintptr_t position = frame_position(frame);
        if (position + WORD < sp || !machine_stack_has(stack, position))
            landing = NULL;
        else if (!(frame_arc(frame)->flags & CPROF_ARC_INLINED))
            return landing ? landing : frame;
        else if (!landing && !has_record(frame) && position > sp)
            landing = frame;
    }
    return NULL;
}

struct frame *find_exiting(const struct shadow_stack *shadow, uintptr_t callee, uintptr_t sp)
{
    struct machine_stack *stack = shadow->machine;
    struct frame *frame = stack_top(shadow);
    if (!frame || frame_arc(frame)->callee == callee)
        return frame;
    const bool own = machine_stack_has(stack, sp);
    for (; frame; frame = frame_below(frame)) {
        const bool frame_is_own = machine_stack_has(stack, frame_position(frame));
        if (frame_is_own && !own)
            return NULL;
        if (frame_arc(frame)->callee == callee && frame_is_own == own)
            break;
    }
    return frame;
}

uintptr_t find_pending_call(const struct shadow_stack *shadow, const struct frame *frame,
                            const struct registers *at)
{
    struct machine_stack *stack = shadow->machine;
    const uintptr_t position = frame_position(frame);
    if (!machine_stack_has(stack, at->sp) || position < at->sp || position >= stack->known.end)
        return 0;
    if (!has_record(frame))
        return ARCH_FRAME_RECORDS ? 0 : return_address_at(position);
    /* A callee's frame record, if it made one, leads to this frame's. */
    uintptr_t record = at->fp;
    for (unsigned depth = 0;
         depth < INTACT_RUN && record >= at->sp && record < position && record % WORD == 0;
         depth++) {
        const uintptr_t next = *(const uintptr_t *)record;
        if (next == position)
            return return_address_at(record + WORD);
        record = next;
    }
    if (ARCH_FRAME_RECORDS)
        return record == position ? arch_plain_address(at->link) : 0;
    /* Otherwise its return address is where the hook's was. */
    const uint32_t depth = *hint_for(frame_arc(frame));
    return depth && position - depth >= at->sp ? return_address_at(position - depth) : 0;
}

struct frame *find_waiting(const struct shadow_stack *shadow, struct frame *top)
{
    if (!top || !has_record(top))
        return top;
    /* A copy, since only the thread itself may probe for more. */
    struct machine_stack stack = {.known = shadow->machine->known};
    return range_has(stack.known, frame_position(top)) ? settle(&stack, top, 0, 0) : top;
}
