/* perf_abi.h: the few parts of perf_event_open(2) in use. musl toolchains lack the kernel's header.
 */
#pragma once
#include <stdint.h>

enum { PERF_HARDWARE = 0, PERF_SOFTWARE = 1 };
enum { PERF_CYCLES = 0, PERF_INSTRUCTIONS = 1, PERF_CACHE_MISSES = 3, PERF_BRANCH_MISSES = 5 };
enum { PERF_TASK_CLOCK = 1, PERF_PAGE_FAULTS = 2 };
enum { PERF_WITH_PC = 1 };
enum { PERF_NOT_KERNEL = 1 << 5, PERF_NOT_HYPERVISOR = 1 << 6 };
enum { PERF_CLOSE_ON_EXEC = 8 };
enum { PERF_LOST = 2, PERF_SAMPLE = 9 };

/* The first, 64-byte version of perf_event_attr. */
struct perf_request {
    uint32_t type, size;
    uint64_t config, period, sample_fields, read_format, flags;
    uint32_t wakeup_events, breakpoint_type;
    uint64_t config1;
};

/* The first page of the mapping. Records follow in a ring, each starting with a word that has its
 * type in the low 32 bits and its size in the high 16. */
struct perf_ring {
    uint8_t unused[1024];
    uint64_t head, tail;
};
