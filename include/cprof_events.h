/* cprof_events.h: every event, for the runtime and the tools alike. */
#pragma once

/* ROW(kind, name, form, default period, least period, perf_event_open's type, its config)
 *
 * A row's position is its number in the file, so a new one goes last. The form is TIME (sampled at
 * CPROF_HZ, in nanoseconds), HEAP (exact: a sample's value is bytes requested, and its hits
 * allocations; heap-live only adds to those samples) or COUNTER (sampled once a period).
 * Only the runtime expands the last two columns,
 * which are numbers or names from its perf_abi.h.
 *
 * Default periods are prime, so that samples don't fall in step with a loop. The kernel starts a
 * fault again if a signal is pending, so with a signal for every fault it would never finish. */
/* clang-format off */
#define CPROF_EVENT_TABLE(ROW) \
    ROW(CPROF_EVENT_CPU,           "cpu",           TIME,    0,        0,      PERF_SOFTWARE, PERF_TASK_CLOCK) \
    ROW(CPROF_EVENT_WALL,          "wall",          TIME,    0,        0,      0,             0) \
    ROW(CPROF_EVENT_HEAP,          "heap",          HEAP,    0,        0,      0,             0) \
    ROW(CPROF_EVENT_PAGE_FAULTS,   "page-faults",   COUNTER, 53,       2,      PERF_SOFTWARE, PERF_PAGE_FAULTS) \
    ROW(CPROF_EVENT_CYCLES,        "cycles",        COUNTER, 10000019, 100000, PERF_HARDWARE, PERF_CYCLES) \
    ROW(CPROF_EVENT_INSTRUCTIONS,  "instructions",  COUNTER, 10000019, 100000, PERF_HARDWARE, PERF_INSTRUCTIONS) \
    ROW(CPROF_EVENT_CACHE_MISSES,  "cache-misses",  COUNTER, 10007,    1000,   PERF_HARDWARE, PERF_CACHE_MISSES) \
    ROW(CPROF_EVENT_BRANCH_MISSES, "branch-misses", COUNTER, 20011,    1000,   PERF_HARDWARE, PERF_BRANCH_MISSES) \
    ROW(CPROF_EVENT_HEAP_LIVE,     "heap-live",     HEAP,    0,        0,      0,             0)
/* clang-format on */
