/* cprof_arc_kinds.h: what each kind of hook can tell, asked of an arc's flags.
 *
 *                            names the callee   sees inlining   reports exits   keeps a stack
 *   -finstrument-functions         yes               yes             yes             yes
 *   -pg                            no                no              no              yes
 *   -pg with CPROF_LEAN            no                no              no              no       */
#pragma once
#include <stdbool.h>

#include "cprof_format.h"

/* If not, `callee` is only the hook's return address, somewhere in the function. */
static inline bool hook_names_callee(uint16_t arc_flags)
{
    return !(arc_flags & (CPROF_ARC_PG | CPROF_ARC_LEAN));
}

/* If not, every call that it sees has a machine frame of its own. */
static inline bool hook_sees_inlining(uint16_t arc_flags)
{
    return hook_names_callee(arc_flags);
}

/* If not, a call that has returned stays on the shadow stack until a later one finds it gone. */
static inline bool hook_reports_exits(uint16_t arc_flags)
{
    return hook_names_callee(arc_flags);
}

/* If not, the arc has no caller or `seqs`, and its calls have no numbers. */
static inline bool hook_keeps_stack(uint16_t arc_flags)
{
    return !(arc_flags & CPROF_ARC_LEAN);
}

/* The kind's bit in cprof_process.hooks. */
static inline enum cprof_hooks hook_kind(uint16_t arc_flags)
{
    return hook_names_callee(arc_flags)  ? CPROF_HOOKS_INSTRUMENT
           : hook_keeps_stack(arc_flags) ? CPROF_HOOKS_PG
                                         : CPROF_HOOKS_PG_LEAN;
}
