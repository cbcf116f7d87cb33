/* unwind.c: the steps that the inline path leaves: the first one, rare rules, unchecked memory. */
#include "unwind/unwind.h"

#include "arch/unwind.h"
#include "unwind/recover.h"
#include "unwind/row.h"
#include "unwind/stubs.h"

/* Signals and stubs need not move up the stack, so a damaged one could lead in a circle. */
enum { MOST_JUMPS = 128 };
enum { LONGEST_TRIAL = 64 }; /* Frames. */

static bool load_context(struct unwind_cursor *cursor, struct stack_memory *memory,
                         uintptr_t context)
{
    cursor->context = context;
    cursor->is_interrupted = true;
    cursor->link = 0;
    return stack_read(memory, context + arch_context_offset(ARCH_DWARF_PC), &cursor->pc) &&
           stack_read(memory, context + arch_context_offset(ARCH_DWARF_SP), &cursor->sp) &&
           stack_read(memory, context + arch_context_offset(ARCH_DWARF_FP), &cursor->fp) &&
           stack_read(memory, context + arch_context_offset(ARCH_DWARF_BASE), &cursor->base) &&
           (!ARCH_DWARF_LINK ||
            stack_read(memory, context + arch_context_offset(ARCH_DWARF_LINK), &cursor->link));
}

void unwind_from_signal(struct unwind_cursor *cursor, const ucontext_t *context,
                        struct address_range stack)
{
    struct stack_memory saved = {.readable = {(uintptr_t)context, (uintptr_t)(context + 1)}};
    *cursor = (struct unwind_cursor){0};
    load_context(cursor, &saved, (uintptr_t)context);
    cursor->stack = stack_memory_above(cursor->sp, stack);
}

/* A place below the stack pointer has been popped by an epilogue. */
static bool restore(struct unwind_cursor *cursor, uintptr_t cfa, uint32_t depth, uintptr_t *value)
{
    return !depth || cfa - depth < cursor->sp || stack_read(&cursor->stack, cfa - depth, value);
}

static bool apply(struct unwind_cursor *cursor, const struct rule *rule, uintptr_t *return_slot)
{
    const uintptr_t from = rule->kind == RULE_FROM_FP || rule->kind == RULE_FRAME_RECORD
                               ? cursor->fp
                           : rule->kind == RULE_FROM_BASE ? cursor->base
                                                          : cursor->sp;
    /* A frame record on aarch64 may be anywhere in its frame; the caller's own tells where that
     * ends. */
    const uintptr_t cfa = cursor->sp_is_guess && rule->kind == RULE_FROM_SP && rule->fp_depth
                              ? cursor->fp + rule->fp_depth
                              : from + (uintptr_t)rule->cfa_offset;
    uintptr_t pc = cursor->link;
    *return_slot = rule->return_depth ? cfa - rule->return_depth : 0;
    if (*return_slot ? !stack_read(&cursor->stack, *return_slot, &pc) : !pc)
        return false;
    if (!restore(cursor, cfa, rule->fp_depth, &cursor->fp) ||
        !restore(cursor, cfa, rule->base_depth, &cursor->base))
        return false;
    cursor->pc = arch_plain_address(pc);
    cursor->sp = cfa;
    return true;
}

static bool leave_stub(struct unwind_cursor *cursor, struct unwind_frame *frame)
{
    const struct unwind_stubs *stubs =
        unwind_stubs_at(rule_address(cursor->pc, cursor->is_interrupted));
    if (!stubs)
        return false;
    const struct unwind_stub_state state = stubs->describe(stubs, cursor->pc);
    frame->kind = state.is_moved ? UNWIND_MOVED_CODE : UNWIND_STUB;
    cursor->sp += state.pushed;
    if (state.link_depth &&
        !stack_read(&cursor->stack, cursor->sp - state.link_depth, &cursor->link))
        return false;
    cursor->pc = state.pc;
    cursor->is_interrupted = state.pc != 0;
    const struct rule on_entry = {.kind = RULE_FROM_SP,
                                  .cfa_offset = ARCH_PUSHED_BY_CALL,
                                  .return_depth = ARCH_PUSHED_BY_CALL};
    return state.pc || apply(cursor, &on_entry, &frame->return_slot);
}

/* Whether the last step, from `old_sp`, can have led to a caller. */
static bool is_plausible(struct unwind_cursor *cursor, const struct rule *rule, uintptr_t old_sp)
{
    const bool was_own = range_has(cursor->stack.own, old_sp);
    const bool is_own = range_has(cursor->stack.own, cursor->sp);
    /* These are guesses, and may have taken any word for a return address. */
    if (rule->kind == RULE_FRAME_RECORD || rule->kind == RULE_START_UP)
        return cursor->sp >= old_sp + (uintptr_t)rule->cfa_offset && was_own == is_own &&
               rule_at(cursor->pc, false).kind != RULE_NOT_CODE;
    if (cursor->sp > old_sp)
        return true;
    const bool may_jump = cursor->sp == old_sp || cursor->is_interrupted || (is_own && !was_own);
    return may_jump && cursor->jumps++ < MOST_JUMPS;
}

static bool follow(struct unwind_cursor *cursor, const struct rule *rule,
                   struct unwind_frame *frame)
{
    if (rule->kind == RULE_SIGNAL) {
        const uintptr_t context = cursor->sp + ARCH_SIGNAL_CONTEXT;
        frame->return_slot = context + arch_context_offset(ARCH_DWARF_PC);
        return load_context(cursor, &cursor->stack, context);
    }
    const bool followed = rule->kind == RULE_STUB       ? leave_stub(cursor, frame)
                          : rule->kind == RULE_FULL_ROW ? row_apply(cursor, &frame->return_slot)
                                                        : apply(cursor, rule, &frame->return_slot);
    if (rule->kind != RULE_STUB || !cursor->is_interrupted) {
        cursor->is_interrupted = false;
        cursor->context = cursor->link = 0;
    }
    return followed;
}

static struct rule rule_of(const struct unwind_cursor *cursor)
{
    return cursor->pc ? rule_at(cursor->pc, cursor->is_interrupted)
                      : (struct rule){.kind = RULE_NOT_CODE};
}

static enum unwind_result step(struct unwind_cursor *cursor, const struct rule *rule,
                               struct unwind_frame *frame)
{
    *frame = (struct unwind_frame){cursor->pc - rule->before, cursor->pc + rule->after, 0,
                                   UNWIND_FUNCTION, rule->is_runtime};
    if (rule->kind == RULE_SIGNAL || rule->kind == RULE_COROUTINE_END)
        frame->kind = UNWIND_TRAMPOLINE;
    if (rule->kind == RULE_OUTERMOST || rule->kind == RULE_COROUTINE_END)
        return UNWIND_OUTERMOST;
    if (rule->kind == RULE_NOT_CODE) {
        frame->kind = UNWIND_NOT_CODE;
        /* Hand-made coroutines end in a null return address. On a thread's stack it is damage. */
        const bool is_own = range_has(cursor->stack.own, cursor->sp);
        return !cursor->pc && !cursor->is_interrupted && !is_own ? UNWIND_OUTERMOST : UNWIND_LOST;
    }
    const uintptr_t old_sp = cursor->sp;
    if (!follow(cursor, rule, frame) || !is_plausible(cursor, rule, old_sp))
        return rule->kind == RULE_START_UP ? UNWIND_OUTERMOST : UNWIND_LOST;
    cursor->sp_is_guess = ARCH_DWARF_LINK && rule->kind == RULE_FRAME_RECORD;
    return UNWIND_STEPPED;
}

/* Tries a walk from a frame of `function`. Frames that earlier calls left behind lead to rubbish,
 * or rejoin the live stack where another function would return from the call of this one. */
static bool walk_holds(struct unwind_cursor cursor, uintptr_t function)
{
    for (unsigned steps = 0; steps < LONGEST_TRIAL; steps++) {
        const struct rule rule = rule_of(&cursor);
        struct unwind_frame frame;
        const enum unwind_result result = step(&cursor, &rule, &frame);
        if (result != UNWIND_STEPPED)
            return result == UNWIND_OUTERMOST || rule.kind == RULE_FRAME_RECORD;
        if (frame.kind == UNWIND_FUNCTION && frame.function != function &&
            direct_call_before(cursor.pc) == function)
            return false;
    }
    return true;
}

static void recover_frame_pointer(struct unwind_cursor *cursor, const struct rule *rule)
{
    struct frame_search search = frame_search_start(cursor->sp, cursor->pc, rule);
    do
        cursor->fp = frame_search_next(&search, &cursor->stack);
    while (cursor->fp && !frame_search_is_sure(&search, cursor->fp) &&
           !walk_holds(*cursor, search.function));
}

enum unwind_result unwind_step_slowly(struct unwind_cursor *cursor, struct unwind_frame *frame)
{
    const struct rule rule = rule_of(cursor);
    if (rule.kind == RULE_FROM_FP && cursor->stack.is_remote && !cursor->fp)
        recover_frame_pointer(cursor, &rule);
    return step(cursor, &rule, frame);
}
