/* inherited_filters.h: tells the program that comes after an exec of the seccomp filters that still
 * bind it. The kernel will not show them, and any system call that looked for them might be fatal,
 * so they go in the environment, as CPROF_SECCOMP: instructions in hexadecimal, with commas between
 * filters. */
#pragma once
#include "base/bpf.h"

/* For a filter that has just been installed. Does nothing if it plainly forbids exec. */
void filters_bequeath(const struct bpf_program *program);

/* Before the runtime's first system call. */
void filters_inherit(void);
