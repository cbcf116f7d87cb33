/* overhead.h: what counting cost, which functions caused it, and how to leave them out. */
#pragma once
#include "profile/profile.h"

struct overhead_cause {
    uint32_t function;
    double seconds; /* Its part of the overhead of calls, shared out by calls. */
    double share;   /* Of all hooked calls, 0 to 1. */
};

struct overhead {
    bool measured;        /* There are cpu samples; otherwise all seconds are 0. */
    double seconds;       /* Sampled inside cprof. */
    double share;         /* Of all cpu samples, 0 to 1. */
    double setup_seconds; /* The part that was no call's, such as patching a large library. */
    double seconds_per_call;
    uint64_t calls;                      /* That ran a hook. */
    ARRAY(struct overhead_cause) causes; /* Small hot functions, most calls first. */
    ARRAY(uint32_t) taken_along;         /* Other functions that ran, which gcc's list matches. */
    ARRAY(char *) taken_along_unseen;    /* Names of those that it matches and that never ran. */
    uint64_t calls_removed;              /* By leaving out the causes and those taken along. */
    char *gcc_flag; /* -finstrument-functions-exclude-function-list=..., safe to paste in a shell;
                       NULL if there is nothing to exclude or the hooks are -pg's. */
};

void overhead_analyze(struct overhead *overhead, const struct profile *profile);
void overhead_free(struct overhead *overhead);

/* Whether an ordinary report should point to --overhead. */
bool overhead_is_large(const struct profile *profile);
