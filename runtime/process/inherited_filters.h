/* inherited_filters.h: tells the program that comes after an exec of the seccomp filters that still
 * bind it. The kernel will not show them, and any system call that looked for them might be fatal,
 * so they go in the environment, as CPROF_SECCOMP: instructions in hexadecimal, with commas between
 * filters. */
#pragma once
#include "base/bpf.h"

/* For a filter that has just been installed. Does nothing if it plainly forbids exec. */
void filters_bequeath(const struct bpf_program *program);

/* How many pointers filters_pass_on needs for this environment; 0 if it will do as it is. */
size_t filters_room(char *const environment[]);
/* For an exec with an environment of the program's choosing: returns a copy, in `room`, that has
 * the variable. */
char *const *filters_pass_on(char *const environment[], char **room);

/* Before the runtime's first system call. */
void filters_inherit(void);
