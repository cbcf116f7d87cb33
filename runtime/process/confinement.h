/* confinement.h: keeps the profile going when the program gives up rights: changes its user or its
 * root, or enters a namespace or a sandbox. Its wrappers call this before and after. */
#pragma once
#include "base/seccomp.h"

/* A change that is under way. */
struct confinement {
    bool has_begun, ends_sampling, has_muted, has_stopped_wall;
    struct filter *filter;
};

/* For each new profile. */
void confinement_start(void);

/* Whether this system call may take rights away. */
bool call_may_confine(long number, const long *arguments);

/* For such a call. A change of user needs no `arguments`. */
struct confinement confinement_begin(long number, const long *arguments);
void confinement_end(struct confinement change, bool succeeded);
