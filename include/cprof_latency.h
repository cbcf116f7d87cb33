/* cprof_latency.h: the records of CPROF_LATENCY, which times every call of some functions. See
 * cprof(5). */
#pragma once
#include "cprof_format.h"

enum {
    CPROF_TAG_TIMED_FUNCTION = 36,
    CPROF_TAG_LATENCY = 37, /* Belongs to a thread. */
    CPROF_TAG_UNMATCHED_GLOB = 38,
};

/* It can leave by a tail call, whose end is seen only where its own file calls it directly. */
enum { CPROF_TIMED_MAY_MISS_RETURNS = 1 };

/* One for each function that a glob matched, whether or not it is ever called. */
struct cprof_timed_function {
    uint64_t address;  /* Its first byte. */
    cprof_ref refusal; /* 0 if it is timed; else why not, as a clause: "it is too short". */
    cprof_module_id module;
    uint16_t flags;
};

/* One for each glob, from the start. A module that is loaded later may yet match. */
struct cprof_unmatched_glob {
    cprof_ref glob;
    uint32_t has_matched;
};

/* The histogram is log-linear: each doubling of the duration has CPROF_LATENCY_STEPS buckets of
 * equal width, so a bucket's middle is within 1.6% of all that it holds. The last bucket also takes
 * what is over 2^42 ns, or 73 minutes. */
enum {
    CPROF_LATENCY_STEP_BITS = 5,
    CPROF_LATENCY_STEPS = 1 << CPROF_LATENCY_STEP_BITS,
    CPROF_LATENCY_BUCKETS = (42 - CPROF_LATENCY_STEP_BITS + 1) * CPROF_LATENCY_STEPS,
    CPROF_SLOWEST_CALLS = 10,
};

static inline uint32_t cprof_latency_bucket(uint64_t ns)
{
    const uint32_t shift =
        63 - CPROF_LATENCY_STEP_BITS - (uint32_t)__builtin_clzll(ns | CPROF_LATENCY_STEPS);
    const uint32_t bucket = shift * CPROF_LATENCY_STEPS + (uint32_t)(ns >> shift);
    return bucket < CPROF_LATENCY_BUCKETS ? bucket : CPROF_LATENCY_BUCKETS - 1;
}

/* The least duration of a bucket, or of the one past the last. */
static inline uint64_t cprof_latency_bucket_start(uint32_t bucket)
{
    const uint32_t shift = bucket < CPROF_LATENCY_STEPS ? 0 : bucket / CPROF_LATENCY_STEPS - 1;
    return (uint64_t)(bucket - shift * CPROF_LATENCY_STEPS) << shift;
}

struct cprof_slow_call {
    uint64_t elapsed_ns; /* 0 for a free place. */
    uint64_t start_ns;   /* Since the process's start. */
    cprof_ref node, top; /* As a sample's. The stack may end in the function or in its caller. */
    uint32_t tid, reserved;
};

/* One thread's calls of one function. Under recursion only the outermost is a call. */
struct cprof_latency {
    uint64_t address; /* The function's first byte. */
    cprof_module_id module;
    uint16_t reserved[3];
    uint64_t entered;        /* Those that are in no bucket have not returned, or never will. */
    uint64_t total_ns;       /* Of those that returned. */
    uint64_t min_ns, max_ns; /* 0 until one has. */
    struct cprof_slow_call slowest[CPROF_SLOWEST_CALLS]; /* In any order. */
    uint64_t buckets[CPROF_LATENCY_BUCKETS];
};

_Static_assert(sizeof(struct cprof_timed_function) == 16, "timed function layout");
_Static_assert(sizeof(struct cprof_latency) == 10096, "latency layout");
