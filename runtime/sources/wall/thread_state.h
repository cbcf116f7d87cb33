/* thread_state.h: what another thread is doing, as /proc tells without interrupting it. */
#pragma once
#include "arch/arch.h"

enum thread_activity { THREAD_UNKNOWN, THREAD_RUNNING, THREAD_BLOCKED };

struct thread_state {
    enum thread_activity activity;
    /* The rest is for a blocked thread. */
    uintptr_t pc, sp;
    uint64_t wait; /* See CPROF_WAIT_CALL_SHIFT. */
};

struct thread_state thread_state_read(int32_t tid);
