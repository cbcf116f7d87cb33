/* liveness.h: finds the innermost frame of the shadow stack that is still running.
 *
 * Exits go missing: -pg has none, longjmp and pthread_exit skip them, and so do clang's exceptions.
 * So the machine stack is unwound from here, until it comes to a call that the shadow stack has
 * too. Nothing here changes the shadow stack. */
#pragma once
#include "stack/shadow_stack.h"

/* A call that is being entered. */
struct call {
    uintptr_t callee, pc, site;
    uintptr_t position; /* As in a frame. */
    uintptr_t sp, fp;   /* At `pc`. The frame pointer may be wrong: not every hook passes it. */
    uint16_t flags;     /* CPROF_ARC_PG, CPROF_ARC_RECORD. */
};

enum relation {
    CALLED_SOMEHOW, /* Through code without hooks. */
    CALLED_DIRECTLY,
    INLINED,
    INTERRUPTED,   /* By a signal. */
    SWITCHED_FROM, /* To another stack. */
};

struct caller {
    struct frame *frame; /* NULL if there is none. */
    enum relation relation;
    /* The coroutine that is running, by where its stack begins; 0 on the thread's own stack. If
     * that is not the shadow stack's `fibre`, then that must change, and the question be asked
     * again. */
    uintptr_t fibre;
};

/* For an enter hook. */
struct caller find_caller(struct shadow_stack *shadow, const struct call *call);

/* For an exit hook, with its return address: the frame that stays on top. */
struct caller find_after_exit(struct shadow_stack *shadow, uintptr_t callee, uintptr_t pc,
                              uintptr_t site);

/* For a signal handler, in the stack whose hook it interrupted. */
struct frame *find_interrupted(struct shadow_stack *shadow);

/* For a longjmp that lands with this stack pointer. */
struct frame *find_landing(const struct shadow_stack *shadow, uintptr_t sp);

/* The next two are for when the stack cannot be unwound, and go by the frames' positions and return
 * addresses alone. The first is for the calling thread, running with this stack pointer. The second
 * looks from `frame` down, in a stack that is another thread's or has been switched away from. */
struct frame *find_running(const struct shadow_stack *shadow, uintptr_t sp);
struct frame *find_waiting(const struct shadow_stack *shadow, struct frame *frame);
