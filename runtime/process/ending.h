/* ending.h: brings a profile's times up to date when its process is about to end or be replaced. */
#pragma once
#include <stdbool.h>

#include "base/system.h"

/* False if the profile is not this process's, as in a vfork child. */
bool process_may_end(void);

struct before_exec {
    bool muted; /* By process_begin_exec. */
    signal_mask hidden;
};

/* Also leaves the thread's signals as the program believes them to be, with none of ours pending.
 */
struct before_exec process_begin_exec(void);

/* Undoes that. Returns -1, and keeps errno. */
int process_exec_failed(struct before_exec before);
