/* hook_abi.h: how the hooks in each program and library reach the one runtime of the process. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "base/address_range.h"
#include "cprof_arc_kinds.h"
#include "stack/hook_layout.h"

/* What a set of hooks needs on its fast paths. Each offset leads from the thread pointer to the
 * thread's struct fast_state; while it is 0, that path is closed. */
struct hook_link {
    intptr_t attached;   /* Not 0 once the core has seen the hooks in this process. */
    intptr_t retired[9]; /* The paths of the hooks of version 1.0, which stay closed. */
    bool constructed;    /* Set by the hooks: their destructor will run before they are unmapped. */
    intptr_t state;      /* For trace-pc. */
    /* For entries. Of each array, the path that suits the settings is open. */
    intptr_t instrument[PATH_COUNT], pg[PATH_COUNT], lean;
    uint64_t step;       /* 1, or 0 during a pause. */
    uint64_t key_factor; /* See slot_key. */
    intptr_t exit;
};

/* A set of hooks, as it introduces itself. */
struct hook_set {
    intptr_t retired;
    struct hook_link *link; /* Alone on its page, which the core has the kernel zero in a child. */
    uintptr_t code_start, code_end;
    uint64_t early_calls;
    bool attached;
    uint32_t
        link_room; /* Bytes that are the link's alone; 0, from older hooks, is SMALLEST_PAGE. */
};

/* A call as a hook sees it. */
struct hook_call {
    uintptr_t callee; /* 0 under -pg. */
    uintptr_t site;   /* The function's return address. */
    uintptr_t pc;     /* The hook's. */
    uintptr_t below;  /* The address of the word below the function's stack pointer. */
    uintptr_t
        record; /* Its frame pointer, if it has one; under -pg, the word below `site`'s slot. */
    uintptr_t caller_record; /* Under -pg, the frame pointer that it was called with. */
};

/* The flags that the call's arc has for its kind of hook. */
static inline uint16_t hook_call_flags(const struct hook_call *call, bool lean)
{
    return call->callee ? 0 : lean ? CPROF_ARC_PG | CPROF_ARC_LEAN : CPROF_ARC_PG;
}

/* A process may hold several copies of the runtime; all hooks use the one that started first. Each
 * copy publishes this table in an ELF note. Add members only at the end. */
struct core {
    const struct core *self;
    const bool *started;
    /* Starts the runtime if need be. Returns the core that the hooks must use; NULL while it
     * starts. */
    const struct core *(*attach)(struct hook_set *hooks);
    void (*detach)(const struct hook_set *hooks);
    /* `loading` from a constructor; otherwise a library may have gone. */
    void (*modules_changed)(bool loading);
    void (*enter)(const struct hook_call *call);
    void (*exit)(const struct hook_call *call);
    void (*block)(uintptr_t pc);
    void (*set_paused)(bool paused);
    uint64_t (*call_seq)(void);
    int (*snapshot)(const char *path);
    int (*with_sampling)(unsigned interval_us, void (*body)(void *), void *argument);
};
