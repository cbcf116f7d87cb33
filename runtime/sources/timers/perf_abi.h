/* perf_abi.h: the few parts of perf_event_open(2) in use. musl toolchains lack the kernel's header.
 */
#pragma once
#include <stdint.h>

enum { PERF_HARDWARE = 0, PERF_SOFTWARE = 1 };
enum { PERF_CYCLES = 0, PERF_INSTRUCTIONS = 1, PERF_CACHE_MISSES = 3, PERF_BRANCH_MISSES = 5 };
enum { PERF_TASK_CLOCK = 1, PERF_PAGE_FAULTS = 2 };
enum { PERF_PMU_SHIFT = 32 }; /* Where a hardware event's config names the kind of core. */
enum { PERF_WITH_PC = 1 };
enum { PERF_NOT_KERNEL = 1 << 5, PERF_NOT_HYPERVISOR = 1 << 6, PERF_NOT_GUEST = 1 << 20 };
enum { PERF_CLOSE_ON_EXEC = 8 };
enum { PERF_LOST = 2, PERF_THROTTLE = 5, PERF_UNTHROTTLE = 6, PERF_SAMPLE = 9 };
enum { PERF_CPU_MODE = 7, PERF_IN_USER_CODE = 2 }; /* A mask and a value, for `misc`. */

/* The first, 64-byte version of perf_event_attr. */
struct perf_request {
    uint32_t type, size;
    uint64_t config, period, sample_fields, read_format, flags;
    uint32_t wakeup_events, breakpoint_type;
    uint64_t config1;
};

/* The first page of a counter's mapping. The pages after it are a ring of records. */
struct perf_page {
    uint32_t version, oldest_version;
    uint32_t lock; /* Changes whenever the kernel writes the times. */
    uint32_t index;
    int64_t offset;
    uint64_t time_enabled, time_running;
    uint8_t unused[984];
    uint64_t head, tail; /* Bytes ever written to the ring, and read from it. */
};

/* Starts each record. The words that follow are:
 *
 *   PERF_SAMPLE                      pc
 *   PERF_LOST                        id, how many
 *   PERF_THROTTLE, PERF_UNTHROTTLE   time, id, stream id */
struct perf_header {
    uint32_t type;
    uint16_t misc, size;
};
