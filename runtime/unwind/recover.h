/* recover.h: the frame pointer of a thread that is blocked, which the kernel does not give. */
#pragma once
#include "unwind/memory.h"
#include "unwind/rule_form.h"

/* For a frame whose rule is RULE_FROM_FP, and whose callees have not saved it. 0 on failure. */
uintptr_t recover_frame_pointer(struct stack_memory *stack, uintptr_t sp, uintptr_t pc,
                                const struct rule *rule);
