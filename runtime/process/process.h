/* process.h: the runtime's life in a process: start, fork and exit. */
#pragma once
#include "base/system.h"
#include "cprof_format.h"
#include "hooks/core.h"

/* Whether this copy of the runtime is the one in use. */
extern bool process_started;

/* Starts the runtime, or waits for the thread that is starting it. */
void process_start(void);
/* False while the calling thread is still inside process_start. */
bool process_ready(void);

uint32_t process_id(void);
void process_saw_hooks(enum cprof_hooks hooks);
/* Brings the wall and CPU times in the file up to date. */
void process_update_times(void);

/* Has the kernel zero this page in a child, which then notices a fork that ran no handlers. */
void wipe_on_fork(void *page);

extern union fork_witness {
    bool in_same_process;
    uint8_t page[SMALLEST_PAGE];
} fork_witness;

void process_restart_if_forked(void);

static inline void process_notice_fork(void)
{
    if (__builtin_expect(!load_relaxed(&fork_witness.in_same_process), 0))
        arch_call_saving_vectors(process_restart_if_forked);
}
