/* core_kinds.h: the kinds of core in a hybrid processor, such as Intel's P-cores and E-cores.
 *
 * Each kind has its own performance unit (PMU), and a hardware event counts on only one of them. */
#pragma once
#include <stddef.h>
#include <stdint.h>

enum { CORE_KINDS_MAX = 4 };

struct core_kinds {
    size_t count;
    uint32_t pmu_types[CORE_KINDS_MAX];
};

/* `devices` is /sys/bus/event_source/devices. If all cores are alike, the one type is 0. */
struct core_kinds core_kinds_find(const char *devices);
