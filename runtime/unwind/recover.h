/* recover.h: the frame pointer of a thread that is blocked, which the kernel does not give. It is
 * searched for, upwards from where the function's prologue would have left it. */
#pragma once
#include "unwind/memory.h"
#include "unwind/rule_form.h"

struct frame_search {
    uintptr_t function;
    uintptr_t first, next;   /* Candidates. */
    uintptr_t return_offset; /* From a frame pointer to its return address. */
    bool may_be_larger;      /* The frame, by alloca or realignment. */
};

/* For a frame whose rule is RULE_FROM_FP, and whose callees have not saved the frame pointer. */
struct frame_search frame_search_start(uintptr_t sp, uintptr_t pc, const struct rule *rule);

/* The next candidate that has a fitting return address beside it, or 0. */
uintptr_t frame_search_next(struct frame_search *search, struct stack_memory *stack);

/* Unless this holds, a candidate may be what an earlier call left in unwritten memory. */
static inline bool frame_search_is_sure(const struct frame_search *search, uintptr_t fp)
{
    return fp == search->first && !search->may_be_larger;
}

/* The target of the call before this return address, or 0 if it is not a direct one. */
uintptr_t direct_call_before(uintptr_t return_address);
