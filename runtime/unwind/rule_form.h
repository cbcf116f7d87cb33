/* rule_form.h: how to get from an instruction to its caller, in a compact form.
 *
 *     CFA, the caller's stack pointer ─►│                │ ─┐
 *                                       │ return address │  ├ each "depth" is counted from the CFA
 *                                       │ saved fp       │ ─┘
 *                                       │ ...            │
 *                                 sp ─► └────────────────┘
 */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum rule_kind {
    /* The CFA is that register plus `cfa_offset`. */
    RULE_FROM_SP,
    RULE_FROM_FP,
    RULE_FROM_BASE,
    RULE_FRAME_RECORD, /* As RULE_FROM_FP, but assumed of code that has no table. */
    RULE_START_UP, /* As RULE_FROM_SP if that leads to a caller. Otherwise the stack begins here. */
    RULE_FULL_ROW, /* Too unusual for this form: the table is read each time. */
    RULE_SIGNAL,
    RULE_STUB,
    RULE_OUTERMOST,
    RULE_COROUTINE_END,
    RULE_NOT_CODE,
};

struct rule {
    uint32_t before, after; /* The function's extent, on either side of the address. */
    int32_t cfa_offset;
    uint32_t return_depth, fp_depth; /* 0 if it is still in its register. */
    uint16_t base_depth;
    uint8_t kind;
    bool is_runtime; /* The code is cprof's own. */
};

static inline uintptr_t rule_reach(const struct rule *rule)
{
    const uint32_t deeper =
        rule->return_depth > rule->fp_depth ? rule->return_depth : rule->fp_depth;
    return deeper > rule->base_depth ? deeper : rule->base_depth;
}

/* A return address may be just past its function, so it is looked up inside the call. */
static inline uintptr_t rule_address(uintptr_t pc, bool is_interrupted)
{
    return is_interrupted ? pc : pc - 1;
}
