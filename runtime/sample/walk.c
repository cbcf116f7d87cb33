/* walk.c: goes outwards until it meets the last path, then adds what it passed to the tree. */
#include "sample/walk.h"

#include "base/settings.h"
#include "stack/liveness.h"

/* A program can push a million frames between two samples, and do so again and again. Long walks
 * are therefore rationed: past the limit, the middle of a known recursion is taken on trust. */
enum { LONG_WALK = 256, MOST_DEBT = 1 << 21 };

struct walk {
    struct walker *walker;
    struct unwind_cursor *cursor;
    struct hooked_frames hooked;
    struct stack_place place;
    struct step *outermost; /* So far; NULL at first. */
    uint32_t candidates;    /* How many entries of the last path it may still meet. */
    uint32_t intact;        /* How many of those have been checked. */
    uint32_t length;
    bool has_joined; /* The path's entry at `candidates` is where it did. */
    bool is_memorable;
};

void walker_reset(struct walker *walker, cprof_ref thread)
{
    arena_release(&walker->arena);
    *walker = (struct walker){0};
    tree_reset(&walker->tree, thread);
}

static inline bool push(struct walk *walk, uintptr_t callee, cprof_ref arc)
{
    struct steps *steps = &walk->walker->steps;
    if (walk->outermost)
        walk->outermost->call.caller = walk->outermost->call.callee ? arc : 0;
    if (steps->count == steps->capacity && !steps_make_room(steps, &walk->walker->arena)) {
        walk->place.flags |= CPROF_SAMPLE_CUT;
        walk->is_memorable = false;
        return false;
    }
    walk->outermost = &steps->items[steps->count++];
    *walk->outermost = (struct step){.call = {.callee = callee, .arc = arc}};
    return true;
}

static cprof_ref arc_of(const struct frame *frame)
{
    return frame_arc(frame)->self;
}

/* Pushes the machine frame that the cursor has just left, and what is inlined in it. */
static inline bool push_frame(struct walk *walk, uintptr_t sp, const struct unwind_frame *frame,
                              uintptr_t callee)
{
    struct hooked_frames *hooked = &walk->hooked;
    const struct frame *host = hooked->next ? hooked_match(hooked, sp, frame, walk->cursor) : NULL;
    if (!host)
        return push(walk, callee, 0);
    for (; hooked->next != host; hooked->next = frame_below(hooked->next))
        if (!push(walk, 0, arc_of(hooked->next)))
            return false;
    hooked_skip(hooked);
    return push(walk, callee, arc_of(host));
}

static __attribute__((noinline)) bool skip_recursion(struct walk *walk)
{
    struct walker *walker = walk->walker;
    walker->debt += walker->debt < MOST_DEBT ? LONG_WALK : 0;
    const struct last_path *deep = &walker->deep;
    if (walker->debt < MOST_DEBT || deep->is_of_shadow_frames)
        return false;
    uint32_t above = 0;
    while (above < deep->count && deep->entries[above].slot > walk->outermost->slot)
        above++;
    for (uint32_t i = path_intact(deep, above, &walk->cursor->stack); i-- > 0;)
        if (deep->entries[i].value == walk->outermost->value) {
            const bool is_copied = path_copy(&walker->last, deep, i + 1, &walker->arena);
            walk->candidates = is_copied ? walker->last.count - 1 : 0;
            return is_copied;
        }
    return false;
}

/* Whether the outermost step is the candidate at the same place, with all beyond it unchanged. */
static inline bool meets_candidate(struct walk *walk)
{
    const struct last_path *last = &walk->walker->last;
    const uint32_t at = walk->candidates - 1;
    if (last->entries[at].slot != walk->outermost->slot ||
        last->entries[at].value != walk->outermost->value)
        return false;
    if (walk->intact < at)
        walk->intact = path_intact(last, at, &walk->cursor->stack);
    const bool meets = walk->intact >= at;
    walk->candidates = meets ? at : walk->intact;
    return meets;
}

static inline bool joins(struct walk *walk)
{
    const struct path_entry *entries = walk->walker->last.entries;
    while (walk->candidates && entries[walk->candidates - 1].slot < walk->outermost->slot)
        walk->candidates--;
    walk->has_joined = (walk->candidates && meets_candidate(walk)) ||
                       (++walk->length % LONG_WALK == 0 && skip_recursion(walk));
    return walk->has_joined;
}

/* Where the unwinder is switched off or lost, the hooks may know the rest. False if they do not. */
static bool walk_shadow_stack(struct walk *walk)
{
    struct hooked_frames *hooked = &walk->hooked;
    const struct unwind_cursor *cursor = walk->cursor;
    if (hooked->next && !cursor->stack.is_remote && hooked->next == stack_top(hooked->stack))
        hooked->next = find_running(hooked->stack, cursor->sp);
    if (!hooked->next)
        return false;
    /* One path cannot hold both kinds of entry. */
    for (uint32_t i = 0; i < walk->walker->steps.count; i++)
        walk->walker->steps.items[i].slot = 0;
    const struct last_path *last = &walk->walker->last;
    walk->candidates = last->is_of_shadow_frames ? last->count : 0;
    walk->intact = 0;
    for (; hooked->next && push(walk, 0, arc_of(hooked->next)); hooked_skip(hooked)) {
        const uintptr_t position = frame_position(hooked->next);
        walk->outermost->slot = (uintptr_t)hooked->next;
        const struct path_entry *entries = last->entries;
        while (walk->candidates && entries[walk->candidates - 1].slot != walk->outermost->slot &&
               frame_position((const struct frame *)entries[walk->candidates - 1].slot) <= position)
            walk->candidates--;
        walk->outermost->value = (uintptr_t)frame_arc(hooked->next);
        walk->has_joined = walk->candidates && meets_candidate(walk);
        if (walk->has_joined)
            break;
    }
    return true;
}

/* The cursor's frame is the last that the unwinder can give. */
static void finish(struct walk *walk, enum unwind_result result, uintptr_t callee, bool is_program)
{
    /* A thread's very first frame belongs to the C library. */
    const bool is_wanted = !walk->outermost || (result == UNWIND_LOST && is_program);
    if (is_wanted && !push(walk, callee, 0))
        return;
    walk->outermost->call.site = walk->outermost->slot = 0;
    if (result == UNWIND_LOST && !walk_shadow_stack(walk))
        walk->outermost->call.site = SITE_UNKNOWN;
    /* The hooks count a coroutine as called by the function that switched to it. */
    const struct shadow_stack *shadow = walk->hooked.stack;
    if (result == UNWIND_OUTERMOST && shadow->fibre.base && walk->outermost->call.arc &&
        !range_has(walk->cursor->stack.own, walk->cursor->sp)) {
        walk->hooked.next = shadow->fibre.below;
        walk_shadow_stack(walk);
    }
}

static inline void walk_machine_stack(struct walk *walk)
{
    struct unwind_cursor *cursor = walk->cursor;
    walk->candidates = walk->walker->last.is_of_shadow_frames ? 0 : walk->walker->last.count;
    for (;;) {
        const uintptr_t pc = cursor->pc, sp = cursor->sp;
        const bool was_interrupted = cursor->is_interrupted;
        struct unwind_frame frame;
        const enum unwind_result result = unwind_step(cursor, &frame);
        const bool is_program = frame.kind == UNWIND_FUNCTION && !frame.is_runtime;
        const uintptr_t callee = frame.function != frame.function_end
                                     ? frame.function
                                     : rule_address(pc, was_interrupted);
        if (!walk->outermost) {
            walk->place.pc = pc;
            walk->place.flags = was_interrupted ? 0 : CPROF_SAMPLE_RETURN_PC;
        }
        if (result != UNWIND_STEPPED) {
            cursor->sp = sp;
            finish(walk, result, callee, is_program);
            return;
        }
        if (is_program && !push_frame(walk, sp, &frame, callee))
            return;
        /* Past cprof's frames and trampolines, the call is taken to come from their caller. */
        struct step *step = walk->outermost;
        if (!step)
            continue;
        step->call.site = cursor->pc + cursor->is_interrupted;
        step->slot = frame.return_slot;
        step->value = cursor->pc;
        if (step->slot && joins(walk))
            return;
    }
}

static inline void add_steps(struct walk *walk)
{
    struct walker *walker = walk->walker;
    struct last_path *last = &walker->last;
    cprof_ref node = 0;
    if (walk->has_joined) {
        node = last->entries[walk->candidates].node;
        walk->outermost->call.caller = last->entries[walk->candidates].caller;
    }
    last->count = walk->has_joined ? walk->candidates : 0;
    signal_fence();
    last->is_of_shadow_frames = walk->outermost && !walk->outermost->call.callee;
    for (const struct step *step = walker->steps.items + walker->steps.count;
         step-- != walker->steps.items;) {
        if (step->slot && walk->is_memorable)
            walk->is_memorable =
                path_add(last, &walker->arena,
                         (struct path_entry){step->slot, step->value, node, step->call.caller});
        const struct tree_child child =
            tree_child(&walker->tree, &walker->arena, node, &step->call);
        if (!child.node) {
            walk->place.flags |= CPROF_SAMPLE_CUT;
            walk->place.top = tree_call(&walker->tree, &walker->arena, &walker->steps.items->call);
            break;
        }
        node = child.node;
        walk->place.top = child.call;
    }
    walk->place.node = node;
}

struct stack_place walk_stack(struct walker *walker, struct walk_start *start)
{
    /* As in unwind_from_call. */
    struct walk walk;
    walk.walker = walker;
    walk.cursor = &start->cursor;
    walk.hooked = start->hooked;
    walk.outermost = NULL;
    walk.place.node = walk.place.top = walk.candidates = walk.intact = walk.length = 0;
    walk.has_joined = false;
    walk.is_memorable = true;
    walk.place.item = NULL;
    walker->last_is_whole = false;
    const uint32_t generation = load_relaxed(&modules_generation);
    if (walker->generation != generation)
        walker->last.count = walker->deep.count = 0;
    walker->generation = generation;
    walker->debt -= walker->debt < start->allowance ? walker->debt : start->allowance;
    walker->steps.count = 0;
    if (settings.unwind && walk.cursor->pc) {
        walk_machine_stack(&walk);
    } else {
        walk.place.pc = walk.cursor->pc;
        walk.place.flags = !walk.cursor->pc              ? CPROF_SAMPLE_NO_PC
                           : walk.cursor->is_interrupted ? 0
                                                         : CPROF_SAMPLE_RETURN_PC;
        walk_shadow_stack(&walk);
    }
    if (!walk.outermost)
        return walk.place;
    add_steps(&walk);
    if (walk.length >= LONG_WALK)
        path_copy(&walker->deep, &walker->last, walker->last.count, &walker->arena);
    walker->last_is_whole = walk.is_memorable && !walker->last.is_of_shadow_frames &&
                            !(walk.place.flags & CPROF_SAMPLE_CUT) && walk.length < LONG_WALK;
    return walk.place;
}
