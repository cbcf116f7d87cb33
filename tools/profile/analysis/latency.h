/* latency.h: how long each timed function's calls took, over all threads and runs. */
#pragma once
#include "cprof_latency.h"
#include "profile/profile.h"

struct timed_call {
    double seconds;
    double start; /* Seconds from the start of its run. */
    uint32_t tid;
    uint32_t frame; /* Its stack, which ends in the function. */
};

/* The calls that took from `from` up to `to` seconds. */
struct latency_bar {
    double from, to;
    uint64_t calls;
};

enum latency_figure {
    LATENCY_MIN,
    LATENCY_P50,
    LATENCY_P90,
    LATENCY_P99,
    LATENCY_MAX,
    LATENCY_FIGURES
};

extern const char *const latency_figure_names[LATENCY_FIGURES];

struct latency {
    uint32_t function;
    uint64_t calls;      /* That returned. Without any, the times mean nothing. */
    uint64_t unreturned; /* Still running, or left by an exception, a jump or the process's end. */
    double total;        /* In seconds, as are `figures`. */
    double figures[LATENCY_FIGURES];
    ARRAY(struct latency_bar) bars;   /* Those with calls, from the quickest. */
    ARRAY(struct timed_call) slowest; /* At most CPROF_SLOWEST_CALLS, the slowest first. */
};

struct latencies {
    ARRAY(struct latency) rows; /* The largest total first. */
    struct map by_function;
};

struct latencies latencies_make(const struct profile *profile);
void latencies_free(struct latencies *latencies);

/* NULL if no call of it was timed. `function` may be NO_ID. */
const struct latency *latency_of(const struct latencies *latencies, uint32_t function);

/* A new array of a stack's functions, from the outermost, and their number. */
uint32_t *stack_functions(const struct profile *profile, uint32_t frame, size_t *count);
