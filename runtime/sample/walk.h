/* walk.h: from a thread's registers to its stack's node in the tree. */
#pragma once
#include "sample/hooked_frames.h"
#include "sample/last_path.h"
#include "sample/steps.h"

/* A stack, as struct cprof_sample has it. */
struct stack_place {
    uintptr_t pc; /* In the innermost frame that is not cprof's. */
    cprof_ref node, top;
    uint64_t flags;
    struct cprof_sample **item; /* Where samples_add may keep its last answer for it, or NULL. */
};

/* No report says where in cprof it was. Without a PC, successive samples share a timeline entry. */
static inline struct stack_place overhead_place(void)
{
    return (struct stack_place){.flags = CPROF_SAMPLE_OVERHEAD | CPROF_SAMPLE_NO_PC};
}

/* One user at a time. */
struct walker {
    struct arena arena;
    struct stack_tree tree;
    struct steps steps;
    struct last_path last;
    struct last_path deep; /* The last of the paths that took a long walk. */
    uint32_t generation;   /* Of the modules, when those two were found. */
    uint32_t debt;         /* Frames of long walks that later samples have yet to pay for. */
    bool last_is_whole;    /* `last` is the machine stack that the latest walk found. */
};

struct walk_start {
    struct unwind_cursor cursor;
    struct hooked_frames hooked;
    uint32_t allowance; /* Frames of long walks that this sample pays for. */
};

void walker_reset(struct walker *walker, cprof_ref thread);

/* Uses `start` up. */
struct stack_place walk_stack(struct walker *walker, struct walk_start *start);
