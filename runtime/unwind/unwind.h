/* unwind.h: walks a machine stack from callee to caller, by .eh_frame. Where there is none it
 * reads the code (infer.h), or else follows frame pointers.
 *
 *     struct unwind_cursor cursor;
 *     struct unwind_frame frame;
 *     unwind_from_call(&cursor, &registers, stack);
 *     while (unwind_step(&cursor, &frame) == UNWIND_STEPPED)
 *         ...
 *
 * It is safe in a signal handler and in a hook, may be interrupted or jumped out of anywhere, and
 * does not fault whatever the registers, the stack and the tables hold. */
#pragma once
#include "unwind/registers.h"
#include "unwind/rule.h"

enum unwind_frame_kind {
    UNWIND_FUNCTION,
    UNWIND_TRAMPOLINE, /* What a signal handler or a coroutine's first function returns to. */
    UNWIND_STUB,       /* See stubs.h. */
    UNWIND_MOVED_CODE, /* A stub that stands for the next frame's instruction. */
    UNWIND_NOT_CODE,
};

/* The frame that a step has left. Its CFA is the cursor's new `sp`. */
struct unwind_frame {
    uintptr_t function, function_end; /* Its FDE's bounds. Without an FDE, both are its `pc`. */
    uintptr_t return_slot;            /* Where the cursor's new `pc` is stored; 0 in a register. */
    enum unwind_frame_kind kind;
    bool is_runtime; /* It is cprof's own. */
};

enum unwind_result {
    UNWIND_STEPPED,
    UNWIND_OUTERMOST, /* The frame has no caller. */
    UNWIND_LOST,      /* Its caller cannot be found. */
};

/* `at->pc` is a return address, and the rest are as they will be after that return. `stack` is the
 * thread's own, as far as it is known: other memory costs a system call for each page. */
static inline void unwind_from_call(struct unwind_cursor *cursor, const struct registers *at,
                                    struct address_range stack)
{
    /* Field by field, or gcc would clear it all with an instruction that is slow to start. */
    cursor->pc = at->pc;
    cursor->sp = at->sp;
    cursor->fp = at->fp;
    cursor->base = cursor->link = cursor->context = 0;
    cursor->is_interrupted = cursor->sp_is_guess = false;
    cursor->jumps = 0;
    cursor->stack = stack_memory_above(at->sp, stack);
}

/* From where a signal interrupted the thread. */
void unwind_from_signal(struct unwind_cursor *cursor, const ucontext_t *context,
                        struct address_range stack);

enum unwind_result unwind_step_slowly(struct unwind_cursor *cursor, struct unwind_frame *frame);

/* Describes the cursor's frame, whatever the result, and moves to its caller's if it can. */
static inline __attribute__((always_inline)) enum unwind_result
unwind_step(struct unwind_cursor *cursor, struct unwind_frame *frame)
{
    struct rule rule;
    if (cursor->is_interrupted || cursor->sp_is_guess || !rule_cached(cursor->pc, false, &rule) ||
        rule.kind > RULE_FROM_FP)
        return unwind_step_slowly(cursor, frame);
    const uintptr_t cfa =
        (rule.kind == RULE_FROM_FP ? cursor->fp : cursor->sp) + (uintptr_t)rule.cfa_offset;
    /* Everything that a rule reads is in the `reach` bytes below the CFA. */
    const uintptr_t lowest = cfa - rule_reach(&rule);
    if (lowest < cursor->sp || lowest < cursor->stack.readable.start || lowest >= cfa ||
        cfa > cursor->stack.readable.end || !rule.return_depth)
        return unwind_step_slowly(cursor, frame);
    *frame = (struct unwind_frame){cursor->pc - rule.before, cursor->pc + rule.after,
                                   cfa - rule.return_depth, UNWIND_FUNCTION, rule.is_runtime};
    cursor->pc = arch_plain_address(word_at(frame->return_slot));
    cursor->sp = cfa;
    if (rule.fp_depth)
        cursor->fp = word_at(cfa - rule.fp_depth);
    if (rule.base_depth)
        cursor->base = word_at(cfa - rule.base_depth);
    return UNWIND_STEPPED;
}
