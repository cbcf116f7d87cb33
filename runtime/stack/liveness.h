/* liveness.h: finds the innermost frame of the shadow stack that is still running.
 *
 * Exits go missing: -pg has none, longjmp and pthread_exit skip them, and so do clang's exceptions.
 * The machine stack tells which frames are gone, since their return addresses are. Nothing here
 * changes the shadow stack, or reads outside the thread's own machine stack. */
#pragma once
#include "arch/arch.h"
#include "stack/shadow_stack.h"

struct call {
    uintptr_t callee, pc, site;
    uintptr_t position;       /* As in a frame. */
    uintptr_t caller_record;  /* The frame pointer it was called with, or 0. */
    uintptr_t interrupted_sp; /* If it is known to be of a signal handler; else 0. */
    uint16_t flags;           /* CPROF_ARC_PG, CPROF_ARC_RECORD. */
};

enum relation {
    CALLED_SOMEHOW, /* Through code without hooks, by a signal, or after alloca. */
    CALLED_DIRECTLY,
    INLINED,
};

struct caller {
    struct frame *frame; /* NULL if there is none. */
    enum relation relation;
};

struct caller find_caller(struct shadow_stack *shadow, const struct call *call);

/* For code that is running with these registers: a sample, or an allocator just entered. */
struct frame *find_running(const struct shadow_stack *shadow, uintptr_t sp, uintptr_t fp);

/* For another thread, whose registers are unknown: from `top` down. */
struct frame *find_waiting(const struct shadow_stack *shadow, struct frame *top);

/* For a longjmp that lands with this stack pointer. */
struct frame *find_landing(const struct shadow_stack *shadow, uintptr_t sp);

/* The frame that an exit hook closes; NULL if it is not on the shadow stack. */
struct frame *find_exiting(const struct shadow_stack *shadow, uintptr_t callee, uintptr_t sp);

/* For a frame with a record: how far below that its calls push their return addresses. */
void remember_frame_depth(const struct cprof_arc *arc, uintptr_t depth);

/* A guess at the return address of the call that `frame` is making; 0 for none. */
uintptr_t find_pending_call(const struct shadow_stack *shadow, const struct frame *frame,
                            const struct registers *at);
