#include "stack/machine_frame.h"

#include "arch/unwind.h"

enum { WORD = sizeof(uintptr_t) };

/* A compiler may move a function's rare paths to a part of their own, such as main.cold. That has
 * its own bounds, and begins with the function's frame already made. */
static bool is_cold_part(struct address_range code)
{
    const struct rule first = rule_at(code.start, true);
    return first.kind != RULE_FROM_SP || first.cfa_offset != ARCH_PUSHED_BY_CALL;
}

bool keeps_frame_record(uintptr_t pc)
{
    const struct rule rule = rule_at(pc, false);
    return rule.kind != RULE_FROM_SP || rule.fp_depth == rule.return_depth + WORD;
}

bool frame_runs_in(const struct frame *host, const struct machine_frame *machine)
{
    const struct cprof_arc *arc = frame_arc(host);
    const uintptr_t position = frame_position(host);
    if (arc->site != machine->return_address || position + WORD >= machine->cfa ||
        machine->kind != UNWIND_FUNCTION)
        return false;
    /* With no exit hook, it may have returned, and the same instruction have called another. */
    if (!hook_reports_exits(arc->flags))
        return position + 2 * (uintptr_t)WORD >= machine->sp &&
               (range_has(machine->function, arc->pc - 1) ||
                machine->function.start == machine->function.end ||
                is_cold_part(machine->function));
    if (position + WORD >= machine->sp)
        return true;
    /* It may have jumped to a part of itself that has a smaller frame. */
    const struct rule at_hook = rule_at(arc->pc, false);
    const uintptr_t cfa = arc->flags & CPROF_ARC_RECORD
                              ? position + at_hook.fp_depth
                              : position + WORD + (uintptr_t)at_hook.cfa_offset;
    return at_hook.kind == RULE_FROM_SP && cfa == machine->cfa;
}

bool frame_is_calling(const struct frame *host, const struct unwind_cursor *cursor)
{
    const struct cprof_arc *arc = frame_arc(host);
    const uintptr_t position = frame_position(host);
    if (cursor->is_interrupted || position + WORD < cursor->sp ||
        position != (arc->flags & CPROF_ARC_RECORD ? cursor->fp : cursor->sp - WORD))
        return false;
    const struct rule rule = rule_at(arc->pc, false);
    return range_has((struct address_range){arc->pc - rule.before, arc->pc + rule.after},
                     cursor->pc - 1);
}
