#include "stack/liveness.h"

#include "stack/machine_frame.h"

enum {
    WORD = sizeof(uintptr_t),
    PROLOGUE_SIZE = 512, /* A function's own enter hook is this near its start. */
    /* Frames that have returned can lie untouched inside another function's buffer. This many
     * intact ones in a row are believed. */
    INTACT_RUN = 32,
    /* A sigaltstack or a coroutine's stack may be an array on the thread's own. So when no shadow
     * frame is left to match, this many more machine frames are looked at for its end. */
    SPARE_STEPS = 256,
    RUNTIME_FRAMES = 16, /* At most this many lie between a hook and the search. */
};

static bool is_on_own_stack(const struct shadow_stack *shadow, uintptr_t address)
{
    return machine_stack_has(shadow->machine, address);
}

/* A thread's own stack is safe to read as far as it is known; only the thread may probe for more.
 */
struct frame *find_waiting(const struct shadow_stack *shadow, struct frame *frame)
{
    struct frame *alive = frame;
    /* Frames with exit hooks are rarely dead. */
    for (unsigned run = 0; frame_may_linger(frame) && run < INTACT_RUN; run++) {
        const uintptr_t slot = frame_position(frame) + WORD;
        const bool is_gone = range_has(shadow->machine->known, slot) &&
                             arch_plain_address(word_at(slot)) != frame_arc(frame)->site;
        frame = frame_below(frame);
        if (is_gone) {
            alive = frame;
            run = 0;
        }
    }
    return alive;
}

struct frame *find_running(const struct shadow_stack *shadow, uintptr_t sp)
{
    struct frame *frame = stack_top(shadow);
    if (!is_on_own_stack(shadow, sp) ||
        (frame && frame_position(frame) + SMALLEST_PAGE < sp && range_has(alternate_stack(), sp)))
        return frame;
    for (; frame; frame = frame_below(frame)) {
        frame = frame_skip_returned_segments(frame, sp);
        if (frame_position(frame_host(frame)) + WORD >= sp)
            break;
    }
    return find_waiting(shadow, frame);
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

/* For a frame in the new call's own machine frame. It holds that call, inlined; or else it was
 * jumped out of, and the same instruction has now called another function. */
static bool holds_inlined(struct frame *frame, const struct call *call)
{
    const uintptr_t host_pc = frame_arc(frame_host(frame))->pc;
    const bool own_prologue =
        call->pc - call->callee < PROLOGUE_SIZE && !(call->callee < host_pc && host_pc < call->pc);
    return hook_sees_inlining(call->flags) && host_pc != call->pc && !own_prologue &&
           !enters_again(frame, call);
}

/* The two stacks are walked side by side, outwards. On one machine stack addresses only rise, so a
 * shadow frame that the walk has passed without a match has ended. */
struct search {
    struct shadow_stack *shadow;
    const struct call *call; /* If the first machine frame is that of a call being entered. */
    struct unwind_cursor cursor;
    struct frame *candidate;
    unsigned steps;
    bool passed_signal, passed_fibre;
};

static void pass_candidate(struct search *search)
{
    search->candidate = frame_below(search->candidate);
    search->passed_fibre |= search->candidate == search->shadow->fibre.below;
}

enum outcome { MATCHED, NOT_YET, OTHER_STACK };

static enum outcome match(struct search *search, const struct machine_frame *machine)
{
    const bool is_own = is_on_own_stack(search->shadow, machine->sp);
    const struct call *entering = search->steps ? NULL : search->call;
    while (search->candidate) {
        const struct frame *host = frame_host(search->candidate);
        const uintptr_t position = frame_position(host);
        if (position + WORD >= machine->cfa &&
            (!is_own || is_on_own_stack(search->shadow, position)))
            break;
        if (frame_runs_in(host, machine) &&
            (!entering || holds_inlined(search->candidate, entering)))
            return MATCHED;
        pass_candidate(search);
        /* The walk may be past frames that are lower than their callee's, being on another stack.
         */
        if (search->steps && search->candidate &&
            frame_position(frame_host(search->candidate)) < position)
            return OTHER_STACK;
    }
    return NOT_YET;
}

static struct caller matched(const struct search *search)
{
    const enum relation relation = search->passed_signal ? INTERRUPTED
                                   : search->steps == 0  ? INLINED
                                   : search->steps == 1  ? CALLED_DIRECTLY
                                                         : CALLED_SOMEHOW;
    return (struct caller){search->candidate, relation,
                           search->passed_fibre ? 0 : search->shadow->fibre.base};
}

/* The walk has come to an end, at `last`, with no match. */
static struct caller unmatched(struct search *search, enum unwind_result result,
                               const struct machine_frame *last)
{
    const struct shadow_stack *shadow = search->shadow;
    const enum relation relation = search->passed_signal ? INTERRUPTED : CALLED_SOMEHOW;
    if (!is_on_own_stack(shadow, last->sp) ||
        (result == UNWIND_OUTERMOST && last->kind == UNWIND_TRAMPOLINE))
        return (struct caller){shadow->fibre.below, SWITCHED_FROM, last->sp};
    /* What lies beyond is taken to be running: code without tables that never returns, such as
     * musl's pthread_exit, looks like the start of a thread. */
    while (search->candidate && ((shadow->fibre.base && !search->passed_fibre) ||
                                 frame_position(frame_host(search->candidate)) + WORD < last->sp))
        pass_candidate(search);
    return (struct caller){find_waiting(shadow, search->candidate), relation, 0};
}

static struct caller run(struct search start)
{
    struct search search = start;
    for (unsigned spare = SPARE_STEPS;;) {
        if (search.candidate && (search.steps || !search.call) &&
            frame_is_calling(frame_host(search.candidate), &search.cursor))
            return matched(&search);
        struct machine_frame machine;
        const enum unwind_result result = machine_frame_next(&search.cursor, &machine);
        if (result != UNWIND_STEPPED ||
            (!search.candidate && is_on_own_stack(search.shadow, machine.sp) && !spare--))
            return unmatched(&search, result, &machine);
        if (machine.kind == UNWIND_TRAMPOLINE) {
            search.passed_signal = true;
            search.candidate = start.candidate;
            search.passed_fibre = start.passed_fibre;
        }
        const enum outcome outcome =
            machine.kind == UNWIND_FUNCTION ? match(&search, &machine) : NOT_YET;
        if (outcome == MATCHED)
            return matched(&search);
        search.steps += machine.kind != UNWIND_STUB;
        if (outcome == OTHER_STACK) {
            start.candidate = search.candidate;
            start.passed_fibre = search.passed_fibre;
            search = start;
        }
    }
}

/* Leaves out the cursor. Field by field, since clearing it all would be slow. */
static void begin(struct search *search, struct shadow_stack *shadow, const struct call *call)
{
    search->shadow = shadow;
    search->call = call;
    search->candidate = stack_top(shadow);
    search->steps = 0;
    search->passed_signal = false;
    search->passed_fibre = search->candidate == shadow->fibre.below;
}

/* Begins where a hook returns to `pc`, or if that is 0, where the signal came in. The hooks do not
 * pass on every register that the unwinder needs, so it finds them by stepping through the
 * runtime's own frames.
 */
static __attribute__((noinline)) struct caller search_stack(struct shadow_stack *shadow,
                                                            uintptr_t pc, const struct call *call)
{
    const struct registers here = {.pc = arch_plain_address((uintptr_t)__builtin_return_address(0)),
                                   .sp = (uintptr_t)__builtin_dwarf_cfa(),
                                   .fp = *(const uintptr_t *)__builtin_frame_address(0)};
    struct search search;
    begin(&search, shadow, call);
    if (is_on_own_stack(shadow, here.sp) && !search.candidate && !shadow->fibre.base)
        return (struct caller){NULL, CALLED_SOMEHOW, 0};
    unwind_from_call(&search.cursor, &here, shadow->machine->known);
    struct unwind_frame left;
    for (unsigned frames = 0;
         pc ? search.cursor.pc != pc && frames < RUNTIME_FRAMES : !search.cursor.is_interrupted;
         frames++)
        if (unwind_step(&search.cursor, &left) != UNWIND_STEPPED)
            break;
    return run(search);
}

/* Most calls are inlined or direct, and one step from the hook's own registers shows it. The site
 * proves that step, whatever the registers were. */
static bool matches_at_once(struct search *search)
{
    const struct call *call = search->call;
    unwind_from_call(&search->cursor,
                     &(struct registers){.pc = call->pc, .sp = call->sp, .fp = call->fp},
                     search->shadow->machine->known);
    struct machine_frame machine;
    if (!search->candidate || machine_frame_next(&search->cursor, &machine) != UNWIND_STEPPED ||
        machine.kind != UNWIND_FUNCTION || machine.return_address != call->site)
        return false;
    if (match(search, &machine) == MATCHED)
        return true;
    search->steps = 1;
    return search->candidate && frame_is_calling(frame_host(search->candidate), &search->cursor);
}

__attribute__((flatten)) struct caller find_caller(struct shadow_stack *shadow,
                                                   const struct call *call)
{
    struct search search;
    begin(&search, shadow, call);
    return matches_at_once(&search) ? matched(&search) : search_stack(shadow, call->pc, call);
}

struct caller find_after_exit(struct shadow_stack *shadow, uintptr_t callee, uintptr_t pc,
                              uintptr_t site)
{
    struct caller running = search_stack(shadow, pc, NULL);
    /* If the function has jumped to its hook, its machine frame is gone already. */
    if (pc == site || running.relation == SWITCHED_FROM || !running.frame)
        return running;
    const struct frame *below_host = frame_below(frame_host(running.frame));
    for (struct frame *frame = running.frame; frame != below_host; frame = frame_below(frame))
        if (frame_arc(frame)->callee == callee && frame_arc(frame)->site == site) {
            running.frame = frame_below(frame);
            break;
        }
    return running;
}

struct frame *find_interrupted(struct shadow_stack *shadow)
{
    struct frame *top = stack_top(shadow);
    return frame_may_linger(top) ? search_stack(shadow, 0, NULL).frame : top;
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
        else if (!landing && !(frame_arc(frame)->flags & CPROF_ARC_RECORD) && position > sp)
            landing = frame;
    }
    return NULL;
}
